#!/usr/bin/env python3
"""Records what Helm makes of each template in crates/gotemplate/tests/data/*.cases.

A case is one line, with ␊ and ␍ for line breaks. The indented line after it is Helm's answer as a JSON string:
`=` and the output, or `!` and the cause of the error. Lines that start with `#` are comments.
"""

import base64
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "crates/gotemplate/tests/data"
# Helm wraps a cause in the place of each call that led to it.
WRAPPERS = re.compile(
    r'.*(?:executing "[^"]*" at <.*?>: |(?:parse|execution) error at \([^)]*\): |template: gotpl:\d+: )', re.DOTALL
)


def render(cases: dict[int, str]) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        chart = Path(folder)
        (chart / "templates").mkdir()
        (chart / "Chart.yaml").write_text("apiVersion: v2\nname: probe\nversion: 1.0.0\n")
        shutil.copy(DATA / "values.yaml", chart)
        for number, case in cases.items():
            (chart / f"templates/_case{number}").write_bytes(case.replace("␊", "\n").replace("␍", "\r").encode())
            include = f'{{{{ include "probe/templates/_case{number}" . | b64enc }}}}'
            (chart / f"templates/case{number}.yaml").write_text(f'case{number}: "{include}"\n')
        command = ["helm", "template", "probe", folder, "--set", "int64=7"]
        return subprocess.run(command, capture_output=True, text=True, errors="replace", env={**os.environ, "TZ": "UTC"})


def answer(cases: dict[int, str]) -> dict[int, str]:
    """Renders the cases together. Helm stops at the first that fails, so it is run again without that one."""
    answers = {}
    while (done := render(cases)).returncode:
        message = done.stderr.split("\n\nUse --debug")[0].rstrip("\n")
        failed = re.search(r"case(\d+)", message)
        if not failed:
            raise SystemExit(message)
        answers[int(failed[1])] = "! " + json.dumps(WRAPPERS.sub("", message), ensure_ascii=False)
        del cases[int(failed[1])]
    for number, encoded in re.findall(r'^case(\d+): "(.*)"$', done.stdout, re.MULTILINE):
        answers[int(number)] = "= " + json.dumps(base64.b64decode(encoded).decode(errors="replace"), ensure_ascii=False)
    return answers


def record(file: Path) -> None:
    lines = [line for line in file.read_text().rstrip("\n").split("\n") if not line.startswith(("  = ", "  ! "))]
    answers = answer({number: line for number, line in enumerate(lines) if line and not line.startswith("#")})
    file.write_text("".join(f"{line}\n" + (f"  {answers[n]}\n" if n in answers else "") for n, line in enumerate(lines)))


if __name__ == "__main__":
    for path in sorted(DATA.glob("*.cases")):
        record(path)
