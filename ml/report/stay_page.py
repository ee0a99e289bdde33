"""One stay's explanation, as a page and as text. Both are patient data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ml.evaluation.attribution import Attribution
from ml.evaluation.characteristics import plain
from ml.report.figures.stay import drugs_figure, reading_figures
from ml.report.figures.style import to_svg
from ml.report.pages import OUTCOMES, number, points, render, risk_text, unit_text
from ml.warehouse.stays import Stays

MOST_REASONS = 12


@dataclass(frozen=True)
class StayReport:
    card: dict[str, Any]
    synthetic: bool
    threshold: float
    stay: Stays
    peers: Stays  # the GP that draws the bands is fitted on these
    attribution: Attribution

    @property
    def typical(self) -> dict[str, Any]:
        return self.card["training"]["typical"]

    def reasons(self) -> list[dict[str, Any]]:
        """A row for each variable, drug or descriptor, the largest effect first."""
        rows = []
        parts = self.attribution.contributions
        for (kind, name, label), its in parts.groupby(["kind", "name", "label"]):
            blocks = its.dropna(subset="from_hour").set_index(["from_hour", "to_hour"])
            rows.append(
                {
                    "kind": kind,
                    "name": name,
                    "label": label,
                    "contribution": its["contribution"].sum(),
                    "blocks": blocks["contribution"].to_dict(),
                    "overall": its.loc[its["from_hour"].isna(), "contribution"].sum(),
                    "recorded": self._recorded(kind, name),
                }
            )
        return sorted(rows, key=lambda row: -abs(row["contribution"]))

    def _recorded(self, kind: str, name: str) -> str:
        if kind == "descriptor":
            own, usual = self.stay.descriptors[name].iloc[0], self.typical["descriptors"][name]
            return f"{_descriptor_text(own)}; typical: {_descriptor_text(usual).lower()}"
        if kind == "drug":
            given = self.stay.events["word"] == self.stay.words.index(name)
            first = self.stay.events["minute"][given].min()
            return f"{_times(given.sum(), 'administration')}, from hour {max(first, 0) // 60:.0f}"
        return self._variable_text(name) if kind == "variable" else "Calculated from the readings"

    def _variable_text(self, name: str) -> str:
        column = self.stay.variable_names.index(name)
        variable, usual = self.stay.variables[column], self.typical["variables"].get(name)
        values = self.stay.readings["value"][self.stay.readings["variable"] == column]
        unit = f" {unit_text(variable.label, variable.unit)}".rstrip()
        if variable.kind == "flag":
            own = f"Charted {_times(len(values), 'time')}" if len(values) else "Not charted"
            return f"{own}; typical: {'' if usual else 'not '}charted"
        if not len(values):
            own = "Not measured in the ICU"
        elif variable.kind == "amount":
            own = f"{values.sum():,.0f}{unit} in all"
        elif np.ptp(values):
            span = f"{number(values.min())} to {number(values.max())}{unit}"
            own = f"{span}, last {number(values[-1])}"
        else:
            own = f"{number(values[0])}{unit} ({_times(len(values), 'reading')})"
        if usual is None:
            return f"{own}; typical: not measured"
        total = usual["value"] * (usual["hours"] if variable.kind == "amount" else 1)
        return f"{own}; typical: {f'{total:,.0f}' if total >= 1000 else number(total)}"

    def text(self) -> str:
        risk, reasons = self.attribution.risk, self.reasons()
        lines = [
            f"Stay {self.stay.ids[0]}{' (synthetic data)' * self.synthetic}: {risk_text(risk)} "
            f"risk of {OUTCOMES[self.card['label']]}, "
            f"{'high risk' if risk >= self.threshold else 'not high risk'}.",
            f"A typical training stay gets {risk_text(self.attribution.typical_risk)}. "
            "The difference, in percentage points:",
        ]
        for row in reasons[:MOST_REASONS]:
            when = ""
            if blocks := row["blocks"]:
                start, end = max(blocks, key=lambda block: blocks[block] * row["contribution"])
                when = f", most in hours {start} to {end}"
            lines.append(
                f"{points(row['contribution']):>7}  {row['label']}{when}: {row['recorded']}"
            )
        if rest := reasons[MOST_REASONS:]:
            lines.append(f"{points(sum(row['contribution'] for row in rest)):>7}  Everything else")
        return "\n".join(lines)

    def page(self) -> str:
        stay, reasons = self.stay, self.reasons()
        effects = {row["name"]: row["contribution"] for row in reasons if row["kind"] == "variable"}
        measured = [stay.variables[column] for column in np.unique(stay.readings["variable"])]
        measured.sort(key=lambda variable: -abs(effects.get(variable.name, 0)))
        usual = {name: each["value"] for name, each in self.typical["variables"].items()}
        figures = reading_figures(stay, self.peers, [each.name for each in measured], usual)
        drugs = [row["name"] for row in reasons if row["kind"] == "drug"]
        return render(
            "explanation.html",
            card=self.card,
            synthetic=self.synthetic,
            threshold=self.threshold,
            stay_id=stay.ids[0],
            attribution=self.attribution,
            reasons=reasons[:MOST_REASONS],
            rest=reasons[MOST_REASONS:],
            blocks=sorted({block for row in reasons for block in row["blocks"]}),
            readings=[
                (each.label, effects.get(each.name), to_svg(figures[each.name]))
                for each in measured
            ],
            drugs=to_svg(drugs_figure(stay, drugs)) if drugs else None,
        )


def _descriptor_text(value: Any) -> str:
    if pd.isna(value):
        return "Unknown"
    return plain(value) if isinstance(value, str) else f"{int(value)} years"


def _times(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * int(count != 1)}"
