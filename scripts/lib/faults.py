"""Makes single faults in a chart's values."""

import copy
import json
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from apiserver import Json

Path = tuple[str | int, ...]
TERM = {"matchExpressions": [{"key": "pool", "operator": "In", "values": ["main"]}]}
# Charts leave these empty for users to fill, so a fault in one is made in a right value first.
EXAMPLES: dict[str, Json] = {
    "resources": {"limits": {"cpu": "500m", "memory": "512Mi"}, "requests": {"cpu": "100m"}},
    "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [TERM]}}},
    "tolerations": [{"key": "pool", "operator": "Equal", "value": "main", "effect": "NoSchedule"}],
    "topologySpreadConstraints": [{"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}],
    "nodeSelector": {"pool": "main"},
    "podLabels": {"team": "platform"},
    "podAnnotations": {"example.com/scrape": "true"},
    "podSecurityContext": {"runAsUser": 1000, "seccompProfile": {"type": "RuntimeDefault"}},
    "imagePullSecrets": [{"name": "registry"}],
    "extraVolumes": [{"name": "scratch", "emptyDir": {"sizeLimit": "1Gi"}}],
    "extraEnvVars": [{"name": "MODE", "value": "fast"}],
}
QUANTITY = re.compile(r"\d+(m|[KMGT]i?)")


@dataclass
class Fault:
    kind: str
    values: Json
    """What the user supplies: only as much as the fault needs."""


def retype(value: Json, rng: random.Random) -> Json:
    match value:
        case bool() | int() | float():
            return rng.choice([json.dumps(value), json.dumps(value), [value]])
        case str():
            return rng.choice([42, True, [value], {"value": value}])
        case list():
            return rng.choice([json.dumps(value), value[0] if value else {"name": "value"}])
        case _:
            return rng.choice([json.dumps(value), [value], True])


def spoil(value: Json, rng: random.Random) -> Json:
    """A value of the same type that is likely to be out of bounds."""
    if isinstance(value, int):
        return rng.choice([-1, 0, 70000])
    if QUANTITY.fullmatch(value):
        return rng.choice([f"{value}B", value.swapcase(), f"{value[:1]} {value[1:]}", f"-{value}", f"999{value}"])
    return rng.choice(["Bad_Name", "bad name!", "x" * 70, value.swapcase() or "-"])


def misspell(key: str, rng: random.Random) -> str:
    at = rng.randrange(len(key))
    spellings = [key.lower(), key[:at] + key[at + 1 :], f"{key}s", re.sub("[A-Z]", lambda c: f"_{c[0].lower()}", key)]
    return rng.choice([spelling for spelling in spellings if spelling not in (key, "")])


def places(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for key, member in members:
        yield (*path, key), member
        yield from places(member, (*path, key))


def at(value: Json, path: Path) -> Json:
    return at(value[path[0]], path[1:]) if path else value


def overlay(tree: Json, path: Path, filled: set[Path]) -> Json:
    """The least values that hold `path`. A list or an example on the way is given whole."""
    length = next((n for n in range(1, len(path)) if isinstance(path[n], int) or path[:n] in filled), len(path))
    values = copy.deepcopy(at(tree, path[:length]))
    for key in reversed(path[:length]):
        values = {key: values}
    return values


def apply(kind: str, values: Json, path: Path, rng: random.Random) -> None:
    parent, key = at(values, path[:-1]), path[-1]
    if kind == "misspell":
        parent[misspell(str(key), rng)] = parent.pop(key)
    elif kind == "move":
        at(values, path[:-2])[key] = parent.pop(key)
    else:
        parent[key] = None if kind == "null" else {"retype": retype, "bad value": spoil}[kind](parent[key], rng)


SUITS: dict[str, Callable[[Path, Json], bool]] = {
    "retype": lambda path, value: value is not None,
    "misspell": lambda path, value: isinstance(path[-1], str) and path[-1] != "",
    "move": lambda path, value: len(path) > 1 and all(isinstance(step, str) for step in path[-2:]),
    "null": lambda path, value: bool(value),
    "bad value": lambda path, value: type(value) in (int, str),
}


def make_faults(defaults: Json, count: int, rng: random.Random) -> list[Fault]:
    """Up to `count` different faults, the kinds in turn."""
    tree = copy.deepcopy(defaults)
    filled = {
        path
        for path, value in places(tree)
        if not value and type(EXAMPLES.get(str(path[-1]))) is type(value) and value is not None
    }
    for path in filled:
        at(tree, path[:-1])[path[-1]] = copy.deepcopy(EXAMPLES[str(path[-1])])
    switched_off = {path[:-1] for path, value in places(tree) if path[-1] == "enabled" and value is False}
    # Most faults under a feature that is off come to nothing, so fewer are made there.
    weighted = [
        (path, value, 1 if any(path[:n] in switched_off for n in range(len(path))) else 8)
        for path, value in places(tree)
    ]
    faults: list[Fault] = []
    for kind in [*SUITS] * count:
        suited = {path: weight for path, value, weight in weighted if SUITS[kind](path, value)}
        if suited and len(faults) < count:
            [path] = rng.choices(list(suited), list(suited.values()))
            fault = Fault(kind, overlay(tree, path, filled))
            apply(kind, fault.values, path, rng)
            if fault not in faults:
                faults.append(fault)
    return faults
