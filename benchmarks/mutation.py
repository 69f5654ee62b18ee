"""Make one small fault at a time in the rules, and list those that the timeline tests do not notice.

python -m benchmarks.mutation [FILE.py ...] [--every N]

A fault swaps an operator, negates a test or drops a statement. Each runs in a forked process, which loads the altered
module from memory and stops at the first failure, so no file is changed.
"""

import argparse
import ast
import os
import signal
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[1]
RULES, TESTS = ROOT / "edge_tracker/rules", ROOT / "tests/rules"
SLOW = ("test_simulated.py",)
FIRST_TESTS = {  # tried first, because most faults are found there; by default, the module's namesake
    **dict.fromkeys(("excuses", "laughter"), "yawns"),
    **dict.fromkeys(("lids", "votes"), "one_eye"),
    **dict.fromkeys(("distraction", "nods", "usual_pose"), "head"),
    **dict.fromkeys(("drowsiness", "signs", "lid_scale"), "level"),
    **{"pace": "few_frames", "saved": "restart", "monitor": "restart", "ledger": "policy"},
}
SWAPS = {
    **{ast.Lt: ast.GtE, ast.GtE: ast.Lt, ast.Gt: ast.LtE, ast.LtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.And: ast.Or, ast.Or: ast.And},
}
LONGEST_S = 120


class Mutant(NamedTuple):
    file: Path
    description: str
    code: CodeType


def alter(node: ast.AST) -> bool:
    """Make the node's fault in place, if it has one."""
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            node.op = SWAPS[type(op)]()
        case ast.Compare(ops=[op, *_]) if type(op) in SWAPS:
            node.ops[0] = SWAPS[type(op)]()
        case ast.Call(func=ast.Name(id="min" | "max") as name):
            name.id = "max" if name.id == "min" else "min"
        case ast.If(test=test) | ast.IfExp(test=test):
            node.test = ast.Constant(False) if isinstance(node, ast.If) else ast.UnaryOp(ast.Not(), test)
        case ast.Expr(value=ast.Call()):
            node.value = ast.Constant(None)
        case ast.Assign(targets=[ast.Attribute() | ast.Tuple(elts=[ast.Attribute(), *_])]):
            node.targets = [ast.Name("_", ast.Store())]
        case _:
            return False
    return True


def mutants(file: Path) -> Iterator[Mutant]:
    source = file.read_text()
    count = sum(1 for _ in ast.walk(ast.parse(source)))
    for index in range(count):
        tree = ast.parse(source)
        node = list(ast.walk(tree))[index]
        if alter(node):
            altered = ast.unparse(ast.fix_missing_locations(node)).partition("\n")[0]
            yield Mutant(file, f"{file.name}:{node.lineno}: {altered}", compile(tree, file, "exec"))


def survives(mutant: Mutant) -> bool:
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    signal.alarm(LONGEST_S)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    get_code = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda self, name: (
        mutant.code if self.path == str(mutant.file) else get_code(self, name)
    )
    first = f"test_{FIRST_TESTS.get(mutant.file.stem, mutant.file.stem)}.py"
    files = sorted(TESTS.glob("test_*.py"), key=lambda test: (test.name != first, test.name != "test_closure.py"))
    os._exit(
        pytest.main(
            [
                "-x",
                "--tb=no",
                "--assert=plain",
                "-k",
                "not an_hour",
                *(str(test) for test in files if test.name not in SLOW),
            ]
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="of edge_tracker/rules (default: all)")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth fault")
    args = parser.parse_args()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for needed in ("edge_tracker.config.loading", "edge_tracker.mesh.model"):
        import_module(needed)  # once, and not in each child
    files = [RULES / name for name in args.files] or sorted(RULES.glob("*.py"))
    chosen = [mutant for file in files for mutant in mutants(file)][:: args.every]
    if not survives(Mutant(ROOT, "no fault", compile("", "", "exec"))):
        sys.exit("the tests fail with no fault made")
    survivors = 0
    for mutant in chosen:
        if survives(mutant):
            survivors += 1
            print(mutant.description, flush=True)
    print(f"{len(chosen) - survivors} of {len(chosen)} faults were noticed")


if __name__ == "__main__":
    main()
