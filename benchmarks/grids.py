"""Time and memory to reduce a global 0.25° grid of 250 months to 700 districts.

    python -m benchmarks.grids

The file is made up, to the layout and size of the CSR mascons. Each case runs in a process of its own.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import geopandas as gpd
import netCDF4
import numpy as np
import shapely

from gwcore.io.grids.read import read_grids

MONTHS, DISTRICTS, CELL = 250, 700, 0.25
INDIA, WORLD = (68, 8, 90, 33), (-179, -60, 179, 75)
MEGABYTE = 2**20


def patchwork(bounds, count=DISTRICTS, points=500):
    """Districts that tile a box, with wavy borders of about `points` points each."""
    box = shapely.box(*bounds)
    centres = np.random.default_rng(0).uniform(bounds[:2], bounds[2:], (count, 2))
    cells = shapely.intersection(
        shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(centres))), box
    )
    size = np.sqrt(box.area / count)
    cells = shapely.segmentize(cells, 4 * size / points)
    wavy = shapely.transform(cells, lambda xy: xy + size / 40 * np.sin(xy[:, ::-1] * 17 / size))
    names = [f"District {number:03}" for number in range(count)]
    return gpd.GeoDataFrame({"district": names}, geometry=wavy, crs=4326)


def write_mascons(path):
    axes = {"time": 106 + 30.44 * np.arange(MONTHS), "lat": np.arange(-90, 90, CELL) + CELL / 2}
    axes["lon"] = np.arange(0, 360, CELL) + CELL / 2
    with netCDF4.Dataset(path, "w") as dataset:
        for name, points in axes.items():
            dataset.createDimension(name, len(points))
            dataset.createVariable(name, "f4", name)[:] = points
        dataset["time"].Units = "days since 2002-01-01T00:00:00Z"
        field = dataset.createVariable("lwe_thickness", "f4", tuple(axes))
        field.Units = "cm"
        pattern = np.random.default_rng(0).normal(0, 10, field.shape[1:])
        for month in range(MONTHS):
            field[month] = pattern * np.sin(month / 2)


def reduce(source, boundaries, progress):
    (table,) = read_grids([("mascons.nc", source)], boundaries, progress=progress)
    assert len(table.readings) == MONTHS * DISTRICTS


def load_whole(source, boundaries, progress):
    with netCDF4.Dataset(source) as dataset:
        dataset["lwe_thickness"][:]


def measure(work, path, bounds, uploaded):
    """CPU seconds, the process's peak in MB without the upload, and the longest wait for progress."""
    boundaries = patchwork(bounds)
    source = path.read_bytes() if uploaded else path
    start, ticks = time.process_time(), [time.process_time()]
    work(source, boundaries, lambda share, text: ticks.append(time.process_time()))
    ticks.append(time.process_time())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return ticks[-1] - start, (peak - uploaded * path.stat().st_size) / MEGABYTE, np.diff(ticks).max()


def main():
    cases = {
        "districts of one country, from a path": (reduce, INDIA, False),
        "districts of one country, uploaded": (reduce, INDIA, True),
        "districts of the whole globe, uploaded": (reduce, WORLD, True),
        "netCDF4 only loading the whole field": (load_whole, INDIA, False),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mascons.nc")
        write_mascons(path)
        print(f"{MONTHS} months, {DISTRICTS} districts, a file of {path.stat().st_size / MEGABYTE:.0f} MB")
        print(f"{'':40} {'CPU s':>6} {'peak MB beyond upload':>22} {'longest silence s':>18}")
        for name, (work, bounds, uploaded) in cases.items():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                seconds, peak, silence = pool.apply(measure, (work, path, bounds, uploaded))
            print(f"{name:40} {seconds:6.1f} {peak:22.0f} {silence:18.1f}")


if __name__ == "__main__":
    main()
