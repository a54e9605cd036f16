#!/usr/bin/env python3
"""Applies the configuration in crates/terraform/tests/data/state and rewrites its state, in both formats."""

import shutil
import subprocess
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "crates/terraform/tests/data/state"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def terraform(*arguments: str) -> bytes:
            return subprocess.run(["terraform", *arguments], cwd=folder, capture_output=True, check=True).stdout

        shutil.copytree(DATA, folder, dirs_exist_ok=True)
        terraform("init")
        terraform("apply", "-auto-approve")
        (DATA / "shown.json").write_bytes(terraform("show", "-json"))
        (DATA / "pulled.json").write_bytes(terraform("state", "pull"))


if __name__ == "__main__":
    main()
