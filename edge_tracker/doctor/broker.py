"""The check of the broker: a real login and a real `test` alert."""

from edge_tracker.config.schema import Config
from edge_tracker.doctor.finding import Finding
from edge_tracker.errors import ConfigError
from edge_tracker.outputs.mqtt.endpoint import BrokerError
from edge_tracker.outputs.mqtt.probe import deliver_test_alert

# The other causes' messages end with their remedies.
REMEDIES = {
    "unreachable": "start the broker if it is down, and check mqtt.host, mqtt.port and the network",
    "login": "fix the password or the certificate; use sudo if it is in a file that only root may read",
    "unheard": "start whatever should act on the alerts, and check the topic that it subscribes to",
}


def check_broker(config: Config) -> Finding:
    mqtt = config.mqtt
    if mqtt.host is None:
        return Finding("broker", "warn", "none is configured, so no alert leaves this device", "set mqtt.host")
    try:
        deliver_test_alert(config)
    except BrokerError as error:
        return Finding("broker", "warn" if error.cause == "unheard" else "fail", str(error), REMEDIES.get(error.cause))
    except ConfigError as error:
        return Finding("broker", "fail", str(error), "mend the file, or use sudo if only root may read it")
    return Finding("broker", "ok", f"{mqtt.host}:{mqtt.port_in_force()} accepted a login and a test alert")
