"""Make one small fault at a time in the rules, and list those that the timeline tests do not notice.

python -m benchmarks.mutation [FILE.py ...] [--every N]

A fault swaps an operator, disables a branch or drops a statement. Each is made in memory, in a forked process that
stops at the first test to fail. That test is tried first on the next fault.
"""

import argparse
import ast
import os
import signal
from collections.abc import Callable, Iterator
from functools import partial, reduce
from importlib import import_module
from multiprocessing import Value
from pathlib import Path
from types import CodeType

import pytest

ROOT = Path(__file__).resolve().parents[1]
RULES, TESTS = ROOT / "edge_tracker/rules", ROOT / "tests/rules"
QUICK = "not (simulated or an_hour or ten_minutes or slow_droop or invariants or new_kind)"
SWAPS = {
    **{ast.Lt: ast.GtE, ast.GtE: ast.Lt, ast.Gt: ast.LtE, ast.LtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.And: ast.Or, ast.Or: ast.And},
}
LONGEST_S = 60  # of CPU


class Tests(list[Callable[[], None]]):
    """A pytest plugin that keeps the tests as plain calls."""

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self += (partial(item.obj, **item.callspec.params) if "[" in item.name else item.obj for item in session.items)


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


def faults(file: Path) -> Iterator[int]:
    """The place, in the order of `ast.walk`, of each node in a function that can be altered."""
    nodes = list(ast.walk(ast.parse(file.read_text())))
    inside = {inner for node in nodes if isinstance(node, ast.FunctionDef) for inner in ast.walk(node)}
    return (place for place, node in enumerate(nodes) if node in inside and alter(node))


def make_fault(file: Path, place: int) -> str:
    """Give the loaded module's functions the altered code, and say what was changed."""
    tree = ast.parse(file.read_text())
    node = list(ast.walk(tree))[place]
    was = ast.unparse(node).splitlines()[0]
    alter(node)
    module, pending = (
        import_module(f"edge_tracker.rules.{file.stem}"),
        [compile(ast.fix_missing_locations(tree), file, "exec")],
    )
    for outer in pending:
        for code in outer.co_consts:
            if isinstance(code, CodeType) and "<" not in code.co_qualname:
                live = reduce(getattr, code.co_qualname.split("."), module)
                if isinstance(live, type):
                    pending.append(code)
                else:
                    getattr(live, "fget", live).__code__ = code
    return f"{file.name}:{node.lineno}: {was}"


def survives(file: Path, place: int, tests: Tests) -> bool:
    reached = Value("i", -1)
    if child := os.fork():
        survived = os.waitpid(child, 0)[1] == 0
        assert reached.value >= 0, f"the fault could not be made in {file.name}"
        tests.insert(0, tests.pop(0 if survived else reached.value))
        return survived
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_S)
        fault = make_fault(file, place)
        for reached.value, test in enumerate(tests):
            test()
        print(fault, flush=True)
        os._exit(0)
    finally:
        os._exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="of edge_tracker/rules (default: all)")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth fault")
    args, tests = parser.parse_args(), Tests()
    pytest.main([str(TESTS), "--collect-only", "-qq", "--no-summary", "-k", QUICK], plugins=[tests])
    for test in tests:
        test()
    for file in [RULES / name for name in args.files] or sorted(RULES.glob("*.py")):
        chosen = list(faults(file))[:: args.every]
        noticed = sum(not survives(file, place, tests) for place in chosen)
        print(f"== {file.name}: {noticed} of {len(chosen)} faults were noticed", flush=True)


if __name__ == "__main__":
    main()
