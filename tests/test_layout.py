"""Imports run one way, in the order that docs/architecture.md lists."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_folder_imports_only_from_those_above_it():
    table = (ROOT / "docs/architecture.md").read_text().partition("| beside it |")[0]
    order = ["errors", "frame", "gpio", *re.findall(r"^\| `(?!edge_tracker)(\w+)(?:/|\.py)` \|", table, re.MULTILINE)]
    for path in ROOT.glob("edge_tracker/*/**/*.py"):
        folder = path.relative_to(ROOT).parts[1]
        imported = re.findall(r"^\s*(?:from|import) edge_tracker\.(\w+)", path.read_text(), re.MULTILINE)
        assert set(imported) <= set(order[: order.index(folder) + 1]), path
