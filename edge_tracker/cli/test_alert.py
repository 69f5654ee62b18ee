"""`edge-tracker test-alert`: a `test` event along an alert's whole path."""

import argparse
import logging

from edge_tracker.config.schema import Config
from edge_tracker.errors import EdgeTrackerError
from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.endpoint import BrokerError
from edge_tracker.outputs.mqtt.probe import deliver_test_alert
from edge_tracker.service.local import Message, NotRunning, ask

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It goes through the running daemon, with that daemon's settings; if none runs, straight to the broker."
    )


def run(args: argparse.Namespace, config: Config) -> int:
    try:
        _tell(ask(config, {"command": "test-alert"}))
    except NotRunning:
        if not config.mqtt.host:
            raise
        log.warning("edge-tracker is not running, so this tests the broker alone")
        _test_broker(config)
    return 0


def _test_broker(config: Config) -> None:
    try:
        deliver_test_alert(config)
    except BrokerError as error:
        if error.cause != "unheard":
            raise
        print(f"the broker accepted the test alert, but {error}")
    else:
        print(f"the broker accepted the test alert on {topics.path(config, topics.ALERT)}")


def _tell(answer: Message) -> None:
    broker, faults = answer["broker"], answer["faults"]
    if answer["buzzer"]:
        print("the buzzer was told to beep twice")
    if broker is None:
        print("no broker is configured, so the daemon printed the test alert")
    elif answer["accepted"]:
        doubt = faults.get("subscribers") or faults.get("broker")
        print(f"{broker} accepted the test alert" + (f", but {doubt}" if doubt else ""))
    else:
        raise EdgeTrackerError(f"the test alert waits in the outbox: {faults.get('broker', f'{broker} is slow')}")
    if "buzzer" in faults:
        raise EdgeTrackerError(faults["buzzer"])
