"""Running `dbt build` in a private workspace."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

from ml.errors import IcuriskError
from ml.warehouse.building.progress import BuildProgress
from ml.warehouse.failures import explain_failure
from ml.warehouse.project import code_digest, copy_project

# dbt's logs would quote raw rows, so none are written.
_COMMAND = (
    "build --project-dir . --profiles-dir . --exclude-resource-type unit_test --fail-fast "
    "--log-level none --log-level-file none --no-write-json"
)
ONLY_MARTS = ("--select", "icurisk.marts")
# The marts' tests are of the SQL, which passed them in training, or of the dataset as a whole.
FOR_SCORING = ("--exclude", "icurisk.marts,resource_type:test")
_KEPT_PARSES = 24


@dataclass
class Transcript:
    """What a build asked about the raw files, and the SQL that it ran, in order."""

    probes: list[dict[str, Any]] = field(default_factory=list)
    statements: list[dict[str, str]] = field(default_factory=list)


class Dbt:
    def __init__(self, workspace: Path, process: subprocess.Popen[str]) -> None:
        self._workspace = workspace
        self._process = process

    def build(
        self,
        dataset: str,
        seeds: dict[str, str],
        settings: dict[str, object],
        *,
        selection: Sequence[str] = (),
    ) -> Transcript:
        """Builds the workspace's database. `settings` are those of macros/settings.sql."""
        copy_project(self._workspace, seeds)
        job = {
            "arguments": [
                *_COMMAND.split(),
                *("--vars", json.dumps({"dataset": dataset})),
                *selection,
            ],
            "environment": {
                f"ICURISK_{key.upper()}": str(value) for key, value in settings.items()
            },
        }
        with _saved_parse(self._workspace, dataset):
            with suppress(BrokenPipeError):  # reported below, as an early end
                print(json.dumps(job), file=self._process.stdin, flush=True)
            return self._follow()

    def _follow(self) -> Transcript:
        transcript, last_words = Transcript(), ""
        with BuildProgress() as progress:
            for line in self._process.stdout or ():
                if not line.startswith('{"'):
                    last_words = line.strip() or last_words
                    continue
                message = json.loads(line)
                if "probe" in message:
                    transcript.probes.append(message["probe"])
                elif "sql" in message:
                    transcript.statements.append(message)
                elif "failure" not in message:
                    progress.update(**message)
                elif message["failure"]:
                    raise IcuriskError(explain_failure(message["failure"]))
                else:
                    self._process.wait()
                    return transcript
        cause = last_words or "it was killed, perhaps for lack of memory"
        raise IcuriskError(f"dbt ended early: {cause}.")


@contextmanager
def start_dbt(workspace: Path) -> Iterator[Dbt]:
    """dbt takes seconds to import, so start it before unpacking the raw files."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("DBT_", "ICURISK_")) or name == "ICURISK_MEMORY"
    }
    process = subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("dbt_worker.py")],
        cwd=workspace,
        env=environment | {"DO_NOT_TRACK": "1", "PYTHONUTF8": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # Ctrl-C reaches this process alone, which then ends dbt
    )
    with suppress(BrokenPipeError), process:
        try:
            yield Dbt(workspace, process)
        finally:
            process.kill()


@contextmanager
def _saved_parse(workspace: Path, dataset: str) -> Iterator[None]:
    """Keeps dbt's parse of the project, which holds no data, from one build to the next."""
    cache = platformdirs.user_cache_path("icurisk")
    saved = cache / f"{dataset}-{version('dbt-core')}-{code_digest()[:16]}.msgpack"
    parse = workspace / "target" / "partial_parse.msgpack"
    parse.parent.mkdir()
    with suppress(OSError):
        shutil.copyfile(saved, parse)
    try:
        yield
    finally:
        with suppress(OSError):  # without a cache, builds are only slower
            cache.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(parse, saved.with_suffix(f".{os.getpid()}")).replace(saved)
            for old in sorted(cache.iterdir(), key=os.path.getmtime)[:-_KEPT_PARSES]:
                old.unlink()
