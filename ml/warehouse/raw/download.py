"""Fetching the open datasets. Nothing else in icurisk uses the network."""

import os
import sys
from pathlib import Path, PurePosixPath

import pooch

from ml.errors import IcuriskError
from ml.scratch import scratch_folder
from ml.warehouse.raw.unpack import unpack

PHYSIONET = "https://physionet.org/files"
FOLDERS = {
    "physionet2012": "challenge-2012/1.0.0",
    "mimic3-demo": "mimiciii-demo/1.4",
    "mimic4-demo": "mimic-iv-demo/2.2",
}
# The demos publish their own SHA256SUMS.txt.
PHYSIONET2012_SHA256 = {
    "set-a.tar.gz": "8cb250f179cd0952b4b9ebcf8954b63d70383131670fac1cfee13deaa13ca920",
    "set-b.tar.gz": "b1637a2a423a8e76f8f087896cfc5fdf28f88519e1f4e874fbda69b2a64dac30",
    "set-c.tar.gz": "a4a56b95bcee4d50a3874fe298bf2998f2ed0dd98a676579573dc10419329ee1",
    "Outcomes-a.txt": "2613ea60ccda29f87571a7d6b09ad130858a8ccd66325bd073365925026883c2",
    "Outcomes-b.txt": "1305f29734da374a809483229a99f33a9230aa8d4fa74b1a2d6ad788136423d5",
    "Outcomes-c.txt": "0b32dcb7753c0f18f2f5fde498a28618b8879c5e527ce0dae8ad120dd7e205c9",
}


def download(name: str, into: Path | str = Path("data"), mirror: str | None = None) -> Path:
    """Downloads a dataset to `into`/`name`, skipping files that are already there and intact.

    `mirror` (or ICURISK_MIRROR) is a URL laid out like https://physionet.org/files.
    """
    if name not in FOLDERS:
        raise IcuriskError(f"There is no dataset {name!r}. Choose from {', '.join(FOLDERS)}.")
    site = mirror or os.environ.get("ICURISK_MIRROR") or PHYSIONET
    if not site.startswith(("https://", "http://")):
        raise IcuriskError(f"A mirror is a URL that starts with https:// or http://, not {site}.")
    url, folder = f"{site.rstrip('/')}/{FOLDERS[name]}", Path(into) / name

    checksums = PHYSIONET2012_SHA256 if name == "physionet2012" else _published_checksums(url)
    for file, sha256 in checksums.items():
        _fetch(url, file, sha256, folder)
    # Plain dbt reads only unpacked sets. A set's folder appears whole or not at all.
    for file in checksums:
        unpacked = folder / file.removesuffix(".tar.gz")
        if not unpacked.exists():
            with scratch_folder(folder) as scratch:
                unpack(folder / file, scratch)
                (scratch / unpacked.name).rename(unpacked)
    return folder


def _published_checksums(url: str) -> dict[str, str]:
    with scratch_folder() as scratch:
        listing = _fetch(url, "SHA256SUMS.txt", None, scratch).read_text(errors="replace")
    checksums = {}
    for line in filter(str.strip, listing.splitlines()) if listing.strip() else [""]:
        sha256, _, file = line.partition(" ")
        path = PurePosixPath(file.strip(" *"))
        if len(sha256) != 64 or not path.name or path.is_absolute() or ".." in path.parts:
            raise IcuriskError(f"{url}/SHA256SUMS.txt is not a sound list of checksums.")
        checksums[str(path)] = sha256
    return checksums


def _fetch(url: str, file: str, sha256: str | None, folder: Path) -> Path:
    target = folder / file
    pooch.get_logger().setLevel("WARNING")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=60)
        pooch.retrieve(f"{url}/{file}", sha256, target.name, target.parent, downloader=downloader)
    except OSError as error:  # requests' errors are these too
        response = getattr(error, "response", None)
        cause = (
            f"the server answered {response.status_code}"
            if response is not None
            else error.strerror or "there is no connection"
        )
        raise IcuriskError(
            f"Could not download {url}/{file}: {cause}. ICURISK_MIRROR can name a mirror."
        ) from None
    except ValueError:
        raise IcuriskError(
            f"{url}/{file} does not match its checksum, so it was not kept."
        ) from None
    return target
