#!/usr/bin/env python3
"""Writes crates/kube/data/types.txt from the OpenAPI documents of real API servers: names and types only."""

import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from apiserver import MINORS, Client, Json, server

TABLE = Path(__file__).resolve().parents[2] / "crates/kube/data/types.txt"
HEADER = """\
# Written by scripts/record/kubernetes-types.py. Do not edit.
# `kind API_VERSION KIND SCOPE TYPE [MINORS]`, or `type NAME` and then lines of `FIELD TYPE [MINORS] [=A|B]`.
# `[]T` is a list and `{}T` a map. MINORS is a range such as 31-34, and is left out when it is all of them.
"""
FORMATS = {"int32": "int32", "int64": "int64", "byte": "bytes", "date-time": "time", "int-or-string": "int-or-string"}


@dataclass
class Entry:
    """A kind or a field, over all the versions that have it."""

    type: str = ""
    minors: list[int] = field(default_factory=list)
    values: set[str] = field(default_factory=set)

    def add(self, minor: int, type_name: str, values: list[str]) -> None:
        self.type = type_name
        self.minors.append(minor)
        self.values.update(values)

    def __str__(self) -> str:
        first, last = min(self.minors), max(self.minors)
        minors = "" if (first, last) == (MINORS[0], MINORS[-1]) else f" {first}-{last}"
        return self.type + minors + (" =" + "|".join(sorted(self.values - {""})) if self.values else "")


def short(name: str) -> str:
    return ".".join(name.split(".")[-3:])


def type_of(schema: Json, schemas: Json) -> str:
    schema = schema.get("allOf", [schema])[0]
    if "$ref" in schema:
        name = schema["$ref"].split("/")[-1]
        if name.endswith(".Quantity"):
            return "quantity"
        return short(name) if "properties" in schemas[name] else type_of(schemas[name], schemas)
    if "items" in schema:
        return "[]" + type_of(schema["items"], schemas)
    if "additionalProperties" in schema:
        return "{}" + type_of(schema["additionalProperties"], schemas)
    plain = schema.get("type") if schema.get("type") in ("string", "boolean", "number") else "any"
    return FORMATS.get(schema.get("format"), plain)


@dataclass
class Table:
    kinds: dict[str, Entry] = field(default_factory=lambda: defaultdict(Entry))
    types: dict[str, dict[str, Entry]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(Entry)))

    def read(self, client: Client, minor: int) -> None:
        for api_version in client.api_versions():
            path = "api/v1" if api_version == "v1" else f"apis/{api_version}"
            schemas = client.get(f"/openapi/v3/{path}")["components"]["schemas"]
            for name, schema in schemas.items():
                for key, member in schema.get("properties", {}).items():
                    values = member.get("items", member).get("enum", [])
                    self.types[short(name)][key].add(minor, type_of(member, schemas), values)
                for each in schema.get("x-kubernetes-group-version-kind", []):
                    is_here = f"{each['group']}/{each['version']}".lstrip("/") == api_version
                    if is_here and each["kind"] in client.resources(api_version):
                        scope = "namespaced" if client.resources(api_version)[each["kind"]]["namespaced"] else "cluster"
                        self.kinds[f"{api_version} {each['kind']} {scope}"].add(minor, short(name), [])

    def reachable(self) -> set[str]:
        found, waiting = set(), [kind.type for kind in self.kinds.values()]
        while waiting:
            name = waiting.pop().lstrip("[]{}")
            if name in self.types and name not in found:
                found.add(name)
                waiting += [member.type for member in self.types[name].values()]
        return found

    def __str__(self) -> str:
        lines = [f"kind {name} {kind}" for name, kind in sorted(self.kinds.items())]
        for name in sorted(self.reachable()):
            lines += [f"type {name}"] + [f"  {key} {member}" for key, member in sorted(self.types[name].items())]
        return HEADER + "\n".join(lines) + "\n"


def main() -> None:
    table = Table()
    for minor in MINORS:
        with server(minor) as client:
            table.read(client, minor)
    TABLE.write_text(str(table))


if __name__ == "__main__":
    main()
