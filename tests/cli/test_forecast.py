import subprocess
import sys
import time

import pandas as pd
import pytest
from click.testing import CliRunner

from gwcore.cli import main
from gwcore.cli.forecast import UNFINISHED
from tests.samples import wells_table

TABLES = ("validation.csv", "outlook.csv", "equations.csv", "scores.csv", "wells.csv")


def gwcore(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def written(folder):
    return {name: (folder / name).read_text("utf-8") for name in TABLES}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forecast")
    wells_table(["007", "b", "c", "d", "e", "f"]).to_csv(folder / "in.csv", index=False)
    options = ("--calibrate-until", "2018-12", "--save", folder / "a.gwstudy")
    assert gwcore("forecast", folder / "in.csv", "--out", folder / "out", *options).exit_code == 0
    return folder


def test_the_tables_follow_the_contract(folder):
    validation, outlook, equations = (
        pd.read_csv(folder / "out" / name, dtype={"well": str}) for name in TABLES[:3]
    )
    assert list(validation)[:7] == ["well", "date", "lead", "observed", "predicted", "lower", "upper"]
    assert list(outlook)[:5] == ["well", "date", "predicted", "lower", "upper"]
    assert list(equations)[:4] == ["well", "role", "nodes", "formula"]
    assert (set(validation.lead), validation.date.min()) == ({1, 3, 6, 12}, "2019-01-01")
    assert list(outlook[outlook.well == "007"].date.iloc[[0, -1]]) == ["2026-12-01", "2027-11-01"]
    assert ((outlook.lower < outlook.predicted) & (outlook.predicted < outlook.upper)).all()


def test_a_saved_study_gives_the_same_tables_with_no_refit(folder, tmp_path, monkeypatch):
    monkeypatch.delattr("gwcore.wells.job.model_well")
    assert gwcore("forecast", folder / "a.gwstudy", "--out", tmp_path / "again").exit_code == 0
    assert gwcore("report", folder / "a.gwstudy", "--out", tmp_path / "report").exit_code == 0
    assert written(tmp_path / "again") == written(tmp_path / "report") == written(folder / "out")


def test_a_killed_run_resumes_to_the_same_numbers(folder, tmp_path):
    words = ["forecast", folder / "in.csv", "--out", tmp_path, "--calibrate-until", "2018-12", "--jobs", "1"]
    eager = "import gwcore.cli.forecast as f; f.CHECKPOINT_S = 0; from gwcore.cli import main; main()"
    with subprocess.Popen([sys.executable, "-c", eager, *words], stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not list((tmp_path / UNFINISHED).glob("*.gwstudy")):
            time.sleep(0.005)
        run.kill()
    assert not (tmp_path / "validation.csv").exists()
    assert "already modelled" in gwcore(*words).stderr
    assert written(tmp_path) == written(folder / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(TABLES)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "empty"),
        ("well,date,rain_mm\na,2020-01-01,3\n", "No water levels"),
        ("well,date,depth_m\na,2020-01-01,3\na,2020-02-01,4\n", "readings"),
    ],
)
def test_bad_input_gets_its_cause_and_writes_nothing(tmp_path, contents, cause):
    (tmp_path / "bad.csv").write_text(contents)
    run = gwcore("forecast", tmp_path / "bad.csv", "--out", tmp_path / "out")
    assert run.exit_code == 1
    assert cause in run.stderr
    assert "bad.csv" in run.stderr
    assert not (tmp_path / "out").exists()
