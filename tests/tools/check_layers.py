"""Check that each folder of src/ includes only folders below it in docs/architecture.md."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def read_layers() -> dict[str, int]:
    """Each folder's row in the page's table of layers, counted from the top."""
    section = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    rows = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    return {name: depth for depth, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}


def faults_in(path: Path, layers: dict[str, int]) -> list[str]:
    folder = path.relative_to(ROOT / "src").parts[0]
    if folder not in layers:
        return [f"{folder} is in no layer"]
    text = path.read_text()
    faults = []
    for used, header in re.findall(r'#include "(\w+)/([^"]+)"', text):
        if used != folder and layers.get(used, -1) <= layers[folder]:
            faults.append(f"{folder} may not use {used}")
        if used != folder and header.endswith("_internal.h"):
            faults.append(f"{header} is private to {used}")
    if "database_run(" in text and folder not in ("db", "query"):
        faults.append("only query may run SQL")
    return faults


if __name__ == "__main__":
    known = read_layers()
    found = [
        f"{path.relative_to(ROOT)}: {fault}"
        for path in sorted(ROOT.glob("src/**/*.[ch]"))
        for fault in faults_in(path, known)
    ]
    sys.exit("\n".join(found) or 0)
