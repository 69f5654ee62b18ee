"""A config file as a tree of YAML nodes, which know their lines."""

import re
from pathlib import Path
from typing import cast

import yaml

from edge_tracker.errors import ConfigError

LARGEST_BYTES = 256 * 1024
DEEPEST = 8
NO_BREAK_SPACE = "this line holds a no-break space; type ordinary spaces"


def read_document(path: Path) -> yaml.Node | None:
    """The file's tree, or None if it holds only comments."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_BYTES + 1)
    except PermissionError:
        raise ConfigError(f"{path}: permission denied; use sudo, or name another file with --config") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    if len(data) > LARGEST_BYTES:
        raise ConfigError(f"{path}: larger than {LARGEST_BYTES // 1024} KiB, so not a config file")
    try:
        return compose(data)
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise ConfigError(f"{path}:{line}: not plain UTF-8 text ({error.reason})") from None
    except yaml.MarkedYAMLError as error:
        raise ConfigError(f"{path}:{_explain(error, data)}") from None


def compose(text: bytes | str) -> yaml.Node | None:
    """Parse YAML without giving its values types: the schema does that, so `007` can stay a password."""
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):  # unlike composing, parsing does not recurse
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            mark = cast(yaml.Mark, event.start_mark)
            raise yaml.MarkedYAMLError(problem=f"nested more than {DEEPEST} deep", problem_mark=mark)
    node: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    return node


def _explain(error: yaml.MarkedYAMLError, data: bytes) -> str:
    """The line and the cause. PyYAML's own text quotes the line, which may hold a password."""
    problem = error.problem or ""
    unclosed = "quoted scalar" in (error.context or "") or "expected ':'" in problem or "expected ','" in problem
    mark = error.context_mark if unclosed else error.problem_mark
    if pasted := re.search("[:\n ]\xa0".encode(), data):
        return f"{len(data[: pasted.end()].splitlines())}: {NO_BREAK_SPACE}"
    if braced := re.search(rb": +\{device_id\}\S", data):
        return f"{len(data[: braced.end()].splitlines())}: a value that starts with {{device_id}} needs quotes"
    if "'\\t'" in problem:
        cause = "a tab; YAML takes only spaces"
    elif "'`'" in problem:
        cause = "a backtick; leave out Markdown's ``` lines, and quote a value that starts with one"
    elif "mapping values" in problem or "<block" in problem:
        cause = "not valid YAML: check the indentation and the `key: value` form of this line and the one above"
    elif "alias" in problem or "cannot start any token" in problem or "tag" in problem:
        cause = "a value that starts with a symbol needs quotes"
    else:
        cause = "not valid YAML: " + ", ".join(filter(None, [error.context, problem]))
    return f"{mark.line + 1 if mark else 1}: {cause}"
