"""The commands that get raw files and make a warehouse of them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ml.cli.options import (
    Db,
    Seed,
)

commands = Typer()


@commands.command()
def download(
    name: Annotated[str, Argument(help="physionet2012, mimic3-demo or mimic4-demo.")],
    into: Annotated[Path, Option(help="The files go into its subfolder NAME.")] = Path("data"),
    mirror: Annotated[
        str | None, Option(envvar="ICURISK_MIRROR", help="A URL to use for PhysioNet's.")
    ] = None,
) -> None:
    """Download an open dataset and check its checksums."""
    from ml.warehouse.raw.download import download

    print(download(name, into, mirror))


@commands.command()
def synth(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    dataset: Annotated[str, Option(help="physionet2012, mimic3, mimic4 or custom.")] = "mimic3",
    stays: Annotated[int, Option(min=1)] = 1000,
    seed: Seed = 0,
) -> None:
    """Write synthetic raw files in a dataset's real format."""
    from ml.synthetic.write import write_synthetic

    written = write_synthetic(folder, dataset, stays, seed)
    print(f"Wrote {stays:,} synthetic {dataset} stays to {written}")


@commands.command()
def build(
    raw: Annotated[Path, Argument(help="A folder of raw files, packed or not.")],
    db: Db = None,
    hours: Annotated[int, Option(help="The window, from ICU admission.")] = 48,
    min_age: Annotated[int, Option(help="The cohort's youngest age.")] = 18,
    first_stay_only: Annotated[bool, Option(help="Keep only each patient's first stay.")] = False,
    seeds: Annotated[Path | None, Option(help="A folder of your own seed rows.")] = None,
) -> None:
    """Recognise the dataset and build its warehouse with dbt."""
    from ml.warehouse.building.build import build
    from ml.warehouse.connection import ATTRITION, print_query

    built = build(
        raw, db, hours=hours, seeds=seeds, min_age=min_age, first_stay_only=first_stay_only
    )
    print_query(ATTRITION, built, csv=False)
    print(f"Built {built}")


@commands.command()
def sql(
    query: str, db: Db = None, csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False
) -> None:
    """Run a read-only query on the warehouse."""
    from ml.warehouse.connection import print_query

    print_query(query, db, csv)
