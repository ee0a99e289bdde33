"""Output folders that appear whole or not at all, and never replace anything."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from ml.errors import IcuriskError


def unused_folder(chosen: Path | str | None, parent: str, name: str) -> Path:
    """The user's choice, if nothing is there; without one, a dated name under `parent`."""
    if chosen is None:
        return Path(parent, f"{name}-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3])
    folder = Path(chosen)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise IcuriskError(f"{folder} already exists and is never overwritten. Choose another.")
    return folder


@contextmanager
def creating(folder: Path) -> Iterator[Path]:
    """A folder to write into, which becomes `folder` if the block finishes."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        if unused_folder(folder, "", "").exists():
            folder.rmdir()
        draft.rename(folder)


def require_unused_file(file: Path) -> None:
    if file.exists():
        raise IcuriskError(f"{file} already exists and is never overwritten. Choose another.")


def write_new_file(file: Path, text: str) -> None:
    """The file appears whole or not at all."""
    require_unused_file(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=file.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.write_text(text, encoding="utf-8")
        draft.rename(file)


@contextmanager
def keeping_checkpoints(beside: Path, key: str) -> Iterator[Path]:
    """A folder that outlives an interruption, for the next call with the same key."""
    from filelock import FileLock, Timeout

    folder = beside.parent / f".unfinished-{key[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "lock", blocking=False):
            yield folder
    except Timeout:
        raise IcuriskError(f"The same work is already running into {beside.parent}.") from None
    except IcuriskError:
        if not any(folder.glob("*.finished")):
            shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)
