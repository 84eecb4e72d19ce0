"""How `gwcore forecast` scales with workers and with wells. It takes about ten minutes on two cores.

python -m benchmarks.scaling
"""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.commands import GWCORE
from benchmarks.networks import monthly_wells


def forecast(folder, count, jobs):
    """Wall seconds, the main process's peak memory in MB, and the tables written."""
    (folder / "in.csv").write_text(monthly_wells(count))
    out, start, peak = folder / f"{count}-{jobs}", time.perf_counter(), 0
    run = psutil.Popen(
        [GWCORE, "forecast", folder / "in.csv", "--out", out, f"--jobs={jobs}"], stderr=subprocess.DEVNULL
    )
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, run.memory_info().rss)
        time.sleep(0.05)
    assert run.returncode == 0
    return time.perf_counter() - start, peak / 2**20, {path.name: path.read_bytes() for path in out.iterdir()}


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        forecast(folder, 1, 1)  # Compiles.
        one, two = forecast(folder, 200, 1), forecast(folder, 200, 2)
        print(f"200 wells, 1 worker     {one[0]:6.1f} s {one[1]:6.0f} MB")
        print(
            f"200 wells, 2 workers    {two[0]:6.1f} s {two[1]:6.0f} MB  {one[0] / two[0]:.2f} times as fast"
        )
        print(f"identical tables: {one[2] == two[2]}", flush=True)
        many = forecast(folder, 2000, 2)
        print(
            f"2,000 wells, 2 workers  {many[0]:6.1f} s {many[1]:6.0f} MB  {many[0] / two[0]:.1f} × the time"
        )


if __name__ == "__main__":
    main()
