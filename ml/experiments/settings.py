"""One list of settings, shared out among several models."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from ml.errors import IcuriskError
from ml.models.names import model_class


def share_out(
    given: Mapping[str, Any] | None, models: Iterable[str], fixed: Iterable[str] = ()
) -> dict[str, dict[str, Any]]:
    """Each model's settings. `NAME` goes to all that have it, and `MODEL.NAME` to that one.

    `fixed` names the settings that the experiment itself varies.
    """
    shares: dict[str, dict[str, Any]] = {model: {} for model in models}
    for key, value in sorted((given or {}).items(), key=lambda item: "." in item[0]):
        owner, _, name = key.replace("_", "-").rpartition(".")
        name = name.replace("-", "_")
        if name in fixed:
            raise IcuriskError(f"This experiment varies {name} itself, so it cannot be set.")
        if owner and owner not in shares:
            raise IcuriskError(f"The setting {key} names none of {', '.join(shares)}.")
        takers = [owner] if owner else [model for model in shares if has_setting(model, name)]
        if not takers:
            raise IcuriskError(f"None of {', '.join(shares)} has a setting '{name}'.")
        for model in takers:
            shares[model][name] = value
    return shares


def has_setting(model: str, name: str) -> bool:
    family = model_class(model)
    if name == "preset":
        return hasattr(family, "PRESETS")
    return any(field.name == name for field in fields(family.Settings))
