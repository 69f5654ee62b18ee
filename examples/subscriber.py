"""Print the alarms of every device on a broker.

python examples/subscriber.py HOST [PORT]
"""

import json
import sys
from collections import deque
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

STEPS = ("microsleep", "sleep", "unresponsive")
ENDS = ("eyes_opened", "alarm_acknowledged")

seen: deque[str] = deque(maxlen=10_000)
ended: deque[str] = deque(maxlen=10_000)


def describe(alert: dict[str, Any]) -> str:
    """An alarm's alerts may come out of order, since fresh ones overtake the backlog. `alarm_id` sorts that out."""
    kind = alert["event_type"]
    if kind in ENDS:
        ended.append(alert["alarm_id"])
    if alert["late"]:
        return f"{kind}, earlier, at {alert['time']}"
    if kind in STEPS and alert["alarm_id"] not in ended:
        return f"ALARM {kind}"
    return str(kind)


def on_connect(client: Client, *_: object) -> None:
    client.subscribe([("edge-tracker/+/alert", 1), ("edge-tracker/+/availability", 1)])


def on_message(_client: Client, _data: object, message: MQTTMessage) -> None:
    _, device, topic = message.topic.split("/")
    if topic == "availability":
        print(f"{device}: {message.payload.decode()}", flush=True)
        return
    alert = json.loads(message.payload)
    if alert["id"] not in seen:  # an alert arrives at least once
        seen.append(alert["id"])
        print(f"{device}: {describe(alert)}", flush=True)


def main(host: str = "localhost", port: str = "1883") -> None:
    # With a lasting session, the broker keeps the alerts that come while this program is away.
    client = Client(CallbackAPIVersion.VERSION2, "edge-tracker-example", clean_session=False)
    client.on_connect, client.on_message = on_connect, on_message
    client.connect(host, int(port))
    client.loop_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
