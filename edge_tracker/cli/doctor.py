"""`edge-tracker doctor`."""

from argparse import ArgumentParser, Namespace

from rich.console import Console
from rich.text import Text

from edge_tracker.config.schema import Config
from edge_tracker.doctor.examine import examine
from edge_tracker.doctor.finding import Finding

STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red", "skip": "dim"}
OUTCOME_WIDTH, CHECK_WIDTH = 5, 12


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Sit in the seat and look ahead while it runs. It exits with 1 if a check fails."


def run(args: Namespace, config: Config) -> int:
    console, failed = Console(soft_wrap=True), False
    for finding in examine(config):
        console.print(_lines(finding))
        failed = failed or finding.outcome == "fail"
    return int(failed)


def _lines(finding: Finding) -> Text:
    outcome = (finding.outcome.ljust(OUTCOME_WIDTH), STYLES[finding.outcome])
    text = Text.assemble(outcome, finding.check.ljust(CHECK_WIDTH), finding.observed)
    if finding.remedy:
        text.append(f"\n{'':{OUTCOME_WIDTH + CHECK_WIDTH}}-> {finding.remedy}", "bold")
    return text
