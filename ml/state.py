"""Fitted state, stored in formats that execute nothing when read: JSON and safetensors."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

# Nested dicts and lists of JSON values and numeric numpy arrays.
State = dict[str, Any]


def save_state(state: State, stem: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def set_aside(value: np.ndarray | np.generic) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        name = str(len(arrays))
        arrays[name] = np.array(value, order="C")
        return {"$array": name}

    stem.with_suffix(".json").write_text(json.dumps(state, default=set_aside), encoding="utf-8")
    stem.with_suffix(".safetensors").write_bytes(save(arrays))


def load_state(stem: Path) -> State:
    arrays = load_file(stem.with_suffix(".safetensors"))
    return json.loads(
        stem.with_suffix(".json").read_text(encoding="utf-8"),
        object_hook=lambda node: arrays[node["$array"]] if "$array" in node else node,
    )
