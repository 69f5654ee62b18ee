"""Writes the commented default, the JSON Schema and the reference in docs/config.md, all from the schema.

Run `python configs/generate.py` after changing a setting.
"""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from edge_tracker.config.fields import settings
from edge_tracker.config.listing import as_yaml
from edge_tracker.config.schema import Config
from edge_tracker.config.section import Section
from edge_tracker.config.values import expected

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 100
HEADER = """\
# yaml-language-server: $schema=schema.json
#
# Every setting of edge-tracker, at its default. Any line may be left out, and `null` means unset.
# A line that is left in overrides `preset`, even at its default.
# After an edit, `edge-tracker check-config` lists the faults and `systemctl reload edge-tracker` applies it.
"""
REFERENCE_START = "<!-- The rest of this page is written by configs/generate.py. -->\n"


def generated() -> dict[Path, str]:
    """What each generated file should hold."""
    page = ROOT / "docs" / "config.md"
    prose = page.read_text().partition(REFERENCE_START)[0]
    return {
        ROOT / "configs" / "default.yaml": HEADER + "\n" + "".join(_commented(Config, "")),
        ROOT / "configs" / "schema.json": json.dumps(_json_schema(), indent=2) + "\n",
        page: prose + REFERENCE_START + "".join(_tables(Config, "")),
    }


def _commented(section: type[Section], indent: str) -> Iterator[str]:
    for name, setting in settings(section).items():
        margin = f"{indent}# "
        comment = textwrap.fill(setting.description, WIDTH, initial_indent=margin, subsequent_indent=margin)
        if setting.section:
            yield f"\n{comment}\n{indent}{name}:\n"
            yield from _commented(setting.section, indent + "  ")
        else:
            yield f"{comment}\n{indent}{name}: {as_yaml(setting.default)}\n"


def _tables(section: type[Section], prefix: str) -> Iterator[str]:
    yield "\n| key | default | takes | meaning |\n|---|---|---|---|\n"
    for name, setting in settings(section).items():
        if setting.section:
            yield f"\n### {prefix}{name}\n\n{setting.description}\n"
            yield from _tables(setting.section, f"{prefix}{name}.")
        else:
            default = "unset" if setting.default is None else f"`{as_yaml(setting.default)}`"
            takes = (
                "a path" if setting.extra.get("path") and "keywords" not in setting.extra else expected(setting.kind)
            )
            yield f"| `{prefix}{name}` | {default} | {takes.partition(' that matches')[0]} | {setting.description} |\n"


def _json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_json_section(Config)}


def _json_section(section: type[Section]) -> dict[str, Any]:
    properties = {}
    for name, setting in settings(section).items():
        if setting.section:
            properties[name] = {"description": setting.description, **_json_section(setting.section)}
        else:
            properties[name] = {**msgspec.json.schema(setting.annotation), "default": setting.default}
            if setting.extra.get("camera"):
                properties[name]["type"] = ["string", "integer"]
    return {"type": ["object", "null"], "properties": properties, "additionalProperties": False}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
