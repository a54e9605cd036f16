#!/usr/bin/env python3
"""Records a chart repository, and the version that Helm takes from it for each request. Needs helm.

In choices.json, `published` lists the versions to pack, and each case has Helm's flags and its answer: a version,
or null if it finds none.
"""

import functools
import gzip
import http.server
import io
import json
import re
import subprocess
import tarfile
import threading
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "crates/tfvalues/tests/data/repository"
TEMPLATE = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Chart.Name }}\ndata:\n  version: {{ quote .Chart.Version }}\n"


def pack(version: str) -> None:
    """Unlike `helm package`, this gives the same bytes each time."""
    files = {"Chart.yaml": f'apiVersion: v2\nname: app\nversion: "{version}"\n', "templates/version.yaml": TEMPLATE}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, text in files.items():
            header = tarfile.TarInfo(f"app/{name}")
            header.size = len(text)
            archive.addfile(header, io.BytesIO(text.encode()))
    (FOLDER / f"app-{version}.tgz").write_bytes(gzip.compress(packed.getvalue(), mtime=0))


def index() -> None:
    subprocess.run(["helm", "repo", "index", FOLDER], check=True)
    path = FOLDER / "index.yaml"
    path.write_text(re.sub(r'(created|generated): ".*"', r'\1: "2020-01-01T00:00:00Z"', path.read_text()))


def choice(url: str, flags: list[str]) -> str | None:
    command = ["helm", "template", "app", "--repo", url, *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode and "not found in" not in done.stderr:
        raise RuntimeError(done.stderr)
    found = re.search(r'version: "(.*)"', done.stdout)
    return found[1] if found else None


def main() -> None:
    path = FOLDER / "choices.json"
    data = json.loads(path.read_text())
    for version in data["published"]:
        pack(version)
    index()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=FOLDER)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        cases = [json.dumps([flags, choice(url, flags)]) for flags, _ in data["cases"]]
        server.shutdown()
    listed = ",\n    ".join(cases)
    path.write_text(f'{{\n  "published": {json.dumps(data["published"])},\n  "cases": [\n    {listed}\n  ]\n}}\n')


if __name__ == "__main__":
    main()
