#!/usr/bin/env python3
"""Records the APIs that `helm template` offers a chart when it has no cluster. Needs helm."""

import json
import subprocess
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "crates/helm/src/helm_apis.txt"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Chart.yaml").write_text("apiVersion: v2\nname: apis\nversion: 1.0.0\n")
        Path(folder, "templates").mkdir()
        Path(folder, "templates/apis.yaml").write_text("apis: {{ toJson .Capabilities.APIVersions }}\n")
        output = subprocess.run(["helm", "template", folder], capture_output=True, text=True, check=True).stdout
    DATA.write_text("".join(f"{api}\n" for api in json.loads(output.partition("\napis: ")[2])))


if __name__ == "__main__":
    main()
