"""The `icurisk` command. Each command imports what it needs, so that the light ones start fast."""

import atexit
import gc
import sys
import warnings
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from ml.errors import IcuriskError, IcuriskWarning
from ml.models.names import DEFAULT_MODEL, MODELS

app = typer.Typer(
    help="From raw ICU tables to calibrated, explained mortality models. For research only.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Db = Annotated[
    Path | None, Option(help="The warehouse file.  [default: $ICURISK_DB, or icurisk.duckdb]")
]
RunFolder = Annotated[Path, Argument(help="A run folder, or its model/.")]
Data = Annotated[Path, Argument(help="Raw files, or a warehouse file.")]
Cohort = Annotated[str | None, Option(metavar="SQL", help="A query that returns stay_id.")]
Label = Annotated[str, Option(help="in-hospital, 30-day, or a query that returns stay_id, label.")]
Seed = Annotated[int, Option(min=0, help="Fixes every random choice.")]
Device = Annotated[str, Option(help="auto, cpu or cuda.")]
Folds = Annotated[int, Option(help="Patient folds to cross-fit on.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="A hyperparameter. Repeatable.")
]
Report = Annotated[bool, Option(help="Write report.html and its figures.")]
Out = Annotated[Path | None, Option(help="A new folder for the results.  [default: a dated one]")]
SEVERAL = "Repeat it, or use commas."


@app.command()
def download(
    name: Annotated[str, Argument(help="physionet2012, mimic3-demo or mimic4-demo.")],
    into: Annotated[Path, Option(help="The files go into its subfolder NAME.")] = Path("data"),
    mirror: Annotated[
        str | None, Option(envvar="ICURISK_MIRROR", help="A URL to use for PhysioNet's.")
    ] = None,
) -> None:
    """Download an open dataset and check its checksums."""
    from ml.warehouse.download import download

    print(download(name, into, mirror))


@app.command()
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


@app.command()
def build(
    raw: Annotated[Path, Argument(help="A folder of raw files, packed or not.")],
    db: Db = None,
    hours: Annotated[int, Option(help="The window, from ICU admission.")] = 48,
    min_age: Annotated[int, Option(help="The cohort's youngest age.")] = 18,
    first_stay_only: Annotated[bool, Option(help="Keep only each patient's first stay.")] = False,
    seeds: Annotated[Path | None, Option(help="A folder of your own seed rows.")] = None,
) -> None:
    """Recognise the dataset and build its warehouse with dbt."""
    from ml.warehouse.build import build
    from ml.warehouse.connection import print_query

    built = build(
        raw, db, hours=hours, seeds=seeds, min_age=min_age, first_stay_only=first_stay_only
    )
    attrition = "select criterion, stays_removed, stays_left from cohort_attrition order by step"
    print_query(attrition, built, csv=False)
    print(f"Built {built}")


@app.command()
def sql(
    query: str, db: Db = None, csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False
) -> None:
    """Run a read-only query on the warehouse."""
    from ml.warehouse.connection import print_query

    print_query(query, db, csv)


@app.command()
def train(
    db: Db = None,
    model: Annotated[str, Option(help=", ".join(MODELS) + ".")] = DEFAULT_MODEL,
    label: Label = "in-hospital",
    impute: Annotated[str | None, Option(help="An imputer.  [default: the model's own]")] = None,
    cohort: Cohort = None,
    split: Annotated[Path | None, Option(help="A CSV of stay_id,split.")] = None,
    test_fraction: Annotated[float, Option(help="0 trains on everything.")] = 0.2,
    folds: Folds = 6,
    seed: Seed = 0,
    device: Device = "auto",
    settings: Settings = None,
    report: Report = True,
    out: Out = None,
) -> None:
    """Train, calibrate and test one model."""
    from ml.runs.text import metrics_text
    from ml.runs.training import train

    run = train(
        db,
        model=model,
        label=label,
        impute=impute,
        cohort=cohort,
        split=split,
        test_fraction=test_fraction,
        folds=folds,
        seed=seed,
        device=device,
        settings=_by_name(settings),
        report=report,
        out=out,
    )
    print(metrics_text(run.metrics), f"Saved in {run.folder}", sep="\n")


@app.command()
def predict(
    run: RunFolder,
    data: Data,
    cohort: Cohort = None,
    out: Annotated[Path | None, Option(help="A new CSV file.  [default: print it]")] = None,
) -> None:
    """Give every stay a risk, or the reason why it has none."""
    from ml.runs.folders import require_unused_file, write_new_file
    from ml.runs.run import load
    from ml.runs.text import predictions_csv

    if out is not None:
        require_unused_file(out)
    text = predictions_csv(load(run).predict(data, cohort=cohort))
    if out is None:
        sys.stdout.write(text)
    else:
        write_new_file(out, text)


@app.command()
def evaluate(
    run: RunFolder,
    data: Data,
    cohort: Cohort = None,
    label: Annotated[str | None, Option(help="As in train.  [default: the model's]")] = None,
    recalibrate: Annotated[
        bool, Option("--recalibrate", help="Also save a copy recalibrated to this data.")
    ] = False,
    report: Report = True,
    out: Out = None,
) -> None:
    """Measure a model on other labelled data."""
    from ml.runs.run import load
    from ml.runs.text import metrics_text

    result = load(run).evaluate(
        data, cohort=cohort, label=label, recalibrate=recalibrate, report=report, out=out
    )
    print(metrics_text(result.metrics), f"Saved in {result.folder}", sep="\n")


@app.command()
def explain(
    run: RunFolder,
    data: Data,
    stay: Annotated[str, Option(metavar="ID", help="The stay to explain.")],
    out: Annotated[Path | None, Option(help="A new HTML file.  [default: a dated one]")] = None,
) -> None:
    """Show what raised and lowered one stay's risk."""
    from ml.runs.run import load

    explanation = load(run).explain(data, stay)
    print(explanation, f"Saved in {explanation.save(out)}", sep="\n")


@app.command()
def neighbours(
    run: RunFolder,
    drug: Annotated[str, Argument(help="A word of the events table.")],
    count: Annotated[int, Option(min=1)] = 10,
) -> None:
    """List the drugs that an event model finds most like this one."""
    from ml.runs.run import load

    print(load(run).neighbours(drug, count).to_string(index=False, float_format="%.2f"))


@app.command()
def compare(
    db: Db = None,
    model: Annotated[list[str] | None, Option(help=f"{SEVERAL}  [default: as train]")] = None,
    impute: Annotated[list[str] | None, Option(help=f"{SEVERAL}  [default: each one's]")] = None,
    hours: Annotated[list[str] | None, Option(help=f"{SEVERAL}  [default: as built]")] = None,
    label: Label = "in-hospital",
    cohort: Cohort = None,
    metric: Annotated[str, Option(help="What is tested: auroc, auprc or brier.")] = "auroc",
    folds: Annotated[int, Option(help="Patient folds, each tested in turn.")] = 5,
    repeats: Annotated[int, Option(help="How often the folds are dealt anew.")] = 2,
    inner_folds: Annotated[int, Option(help="As train's --folds; 1 fits one model.")] = 6,
    seed: Seed = 0,
    device: Device = "auto",
    settings: Settings = None,
    out: Out = None,
) -> None:
    """Cross-validate models, imputers or windows, each against the first."""
    from ml.experiments.comparison import compare

    if not all(each.isdecimal() for each in _listed(hours)):
        raise IcuriskError(f"--hours takes whole numbers, not '{','.join(_listed(hours))}'.")
    table = compare(
        db,
        models=_listed(model),
        imputers=_listed(impute),
        hours=map(int, _listed(hours)),
        label=label,
        cohort=cohort,
        metric=metric,
        folds=folds,
        repeats=repeats,
        inner_folds=inner_folds,
        seed=seed,
        device=device,
        settings=_by_name(settings),
        out=out,
    )
    _print_experiment(**table.attrs)


@app.command()
def reproduce(
    paper: Annotated[Literal["p-bilstm", "phased-lstm"], Argument()],
    db: Db = None,
    label: Annotated[str | None, Option(help="phased-lstm only.  [default: in-hospital]")] = None,
    cohort: Cohort = None,
    min_events: Annotated[
        int | None, Option(min=0, help="phased-lstm only: the shortest sequence.  [default: 10]")
    ] = None,
    splits: Annotated[int, Option(min=1, help="The paper has 1; more give steadier figures.")] = 1,
    seed: Seed = 0,
    device: Device = "auto",
    settings: Settings = None,
    out: Out = None,
) -> None:
    """Run a paper's experiments and write its tables."""
    from ml.experiments.p_bilstm import reproduce_p_bilstm
    from ml.experiments.phased_lstm import reproduce_phased_lstm

    given: dict[str, Any] = {"label": label, "min_events": min_events}
    own = {name: value for name, value in given.items() if value is not None}
    if own and paper == "p-bilstm":
        raise IcuriskError("p-bilstm takes no --label (it is 30-day) and no --min-events.")
    run = reproduce_p_bilstm if paper == "p-bilstm" else reproduce_phased_lstm
    chosen = _by_name(settings)
    table = run(
        db, cohort=cohort, splits=splits, seed=seed, device=device, settings=chosen, out=out, **own
    )
    _print_experiment(**table.attrs)


def _print_experiment(markdown: str, folder: Path) -> None:
    print(markdown, f"Saved in {folder}", sep="\n")


def _listed(options: list[str] | None) -> list[str]:
    return [each.strip() for option in options or [] for each in option.split(",") if each.strip()]


def _by_name(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or []]
    for name, equals, _ in pairs:
        if not equals:
            raise IcuriskError(f"--set takes NAME=VALUE, not '{name}'.")
    return {name.strip().replace("-", "_"): value.strip() for name, _, value in pairs}


def main() -> None:
    # Importing torch makes a million lasting objects. Searching them for garbage, again and again
    # and once more at exit, takes about a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    warnings.simplefilter("always", IcuriskWarning)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        app()
    except (IcuriskError, OSError) as error:
        sys.exit(f"Error: {error}")
    except (BrokenExecutor, MemoryError):
        sys.exit(
            "Error: a process was killed or ran out of memory. Finished folds are kept: run the "
            "same command again, with LOKY_MAX_CPU_COUNT=1 to fit one at a time."
        )
