"""The shipped configs and the docs' examples, held to the schema."""

import json
import re
import textwrap
from pathlib import Path

import jsonschema
import pytest
import yaml

from configs.generate import generated
from edge_tracker.config.fields import all_keys
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.errors import ConfigError

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SCHEMA = json.loads((ROOT / "configs/schema.json").read_text())
FOREIGN = re.compile(r"^(- |automation:|alias:|triggers?:)|^#.*Home Assistant", re.MULTILINE)


def examples(page):
    blocks = re.findall(r"^ *```ya?ml\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [block for block in map(textwrap.dedent, blocks) if not FOREIGN.search(block)]


def test_generated_files_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text() != text]
    assert not stale, "run python configs/generate.py"


def test_the_default_file_holds_the_defaults():
    assert load_config(ROOT / "configs/default.yaml", []) == load_config(None, [])


def test_the_file_that_the_first_release_installed_still_loads():
    assert load_config(Path(__file__).with_name("installed_by_0.1.0.yaml")).alerts.sleep_s == 3


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_pass_both_schemas(path):
    load_config(path, [], check_files=True)
    jsonschema.validate(yaml.safe_load(path.read_text()), SCHEMA)


@pytest.mark.parametrize("wrong", [{"camra": {}}, {"alerts": {"perclos": 15}}, {"camera": {"rotate": 45}}])
def test_the_json_schema_finds_faults(wrong):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(wrong, SCHEMA)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_examples_load_and_their_keys_exist(page, tmp_path):
    for example in examples(page):
        (tmp_path / "example.yaml").write_text(example)
        load_config(tmp_path / "example.yaml", [])
    keys = all_keys(Config)
    sections = "|".join(key for key, setting in keys.items() if setting.section)
    named = re.findall(rf"(?:`|--set )((?:{sections})\.(?!py\b|md\b|yaml\b|npz\b)[a-z_]+)[`=:]", page.read_text())
    assert set(named) <= set(keys)


def test_the_faults_shown_in_the_manual_are_the_real_ones(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.yaml").write_text("camera:\n  rotat: 90\nalerts:\n  perclos: 15\n  microsleep_s: 4\n")
    with pytest.raises(ConfigError) as raised:
        load_config(Path("config.yaml"), [])
    assert f"```text\n{raised.value}\n```" in (ROOT / "docs/config.md").read_text()
