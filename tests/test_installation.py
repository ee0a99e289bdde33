"""The package as users install it, run outside the checkout."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *OFFLINE], check=True)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def command_in(site, folder):
    """The `icurisk` command of the package installed at `site`, run in the folder."""
    environment = os.environ | {"PYTHONPATH": str(site)}
    environment.pop("ICURISK_DB", None)

    def run(*command):
        return subprocess.check_output(command, cwd=folder, env=environment, text=True)

    assert str(site) in run(sys.executable, "-c", "import ml; print(ml.__file__)")
    return partial(run, site / "bin" / "icurisk")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", ROOT, "--wheel-dir", folder)
    pip("install", next(folder.glob("*.whl")), "--target", folder / "site", "--no-compile")
    return folder / "site"


def test_the_wheel_goes_from_raw_files_to_risks_and_leaves_itself_unchanged(installed, tmp_path):
    before = contents(installed)
    icurisk = command_in(installed, tmp_path)
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds" / "variables.csv").write_text(
        "variable,label,unit,kind,minimum,maximum\ncrp,C-reactive protein,mg/L,level,0,600\n"
    )
    icurisk("synth", "raw", "--dataset", "physionet2012", "--stays", "100")
    icurisk("build", "raw", "--seeds", "seeds")
    icurisk("train", "--model", "logistic", "--folds", "2", "--out", "run")
    icurisk("predict", "run", "raw", "--out", "risks.csv")

    assert pd.read_csv(tmp_path / "risks.csv")["risk"].between(0, 1).sum() == 100
    assert "crp" in (tmp_path / "run" / "model" / "card.json").read_text()
    assert (tmp_path / "run" / "report.html").exists()
    assert contents(installed) == before


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_a_git_url_installs_a_working_package(tmp_path):
    pip("install", f"git+{ROOT.as_uri()}", "--target", tmp_path / "site", "--no-compile")
    icurisk = command_in(tmp_path / "site", tmp_path)
    icurisk("synth", "raw", "--dataset", "physionet2012", "--stays", "5")
    assert "Built icurisk.duckdb" in icurisk("build", "raw")
