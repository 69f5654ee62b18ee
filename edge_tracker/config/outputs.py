"""Settings for where events go."""

from ipaddress import ip_address
from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.section import Conflict, Section

PLAIN_PORT = 1883
TLS_PORT = 8883
PLAIN_PASSWORD = "would cross the network unencrypted: set mqtt.tls, or mqtt.allow_plaintext_password"

_FILE = {"path": True}
_TopicLevels = Annotated[str, Meta(pattern=r"^[\w.-]+(/[\w.-]+)*$", max_length=200)]
_Pin = Annotated[int, Meta(ge=0, le=27)]
Warned = Literal["drowsy", "distracted", "unwatched", "camera_lost"]


class Mqtt(Section, frozen=True):
    """The broker."""

    host: Annotated[
        Annotated[str, Meta(min_length=1, max_length=253)] | None,
        Meta(description="The broker's name or address. Unset: events are printed."),
    ] = None
    port: Annotated[Annotated[int, Meta(ge=1, le=65535)] | None, Meta(description="Unset: 1883, or 8883 with TLS.")] = (
        None
    )
    protocol: Annotated[
        Literal["5", "3.1.1"], Meta(description="The MQTT version. Only 5 shows that nobody subscribes to the alerts.")
    ] = "5"
    tls: Annotated[bool, Meta(description="Encrypt the connection. The broker's certificate is always verified.")] = (
        False
    )
    ca_file: Annotated[
        str | None,
        Meta(description="The authority that signed the broker's certificate. Unset: the system's.", extra=_FILE),
    ] = None
    cert_file: Annotated[str | None, Meta(description="This device's client certificate.", extra=_FILE)] = None
    key_file: Annotated[
        str | None, Meta(description="Its private key, unless `cert_file` holds that too.", extra=_FILE)
    ] = None
    username: Annotated[str | None, Meta(description="The name to log in with.")] = None
    password: Annotated[
        str | None,
        Meta(description="Its password. `password_file` keeps it out of the config.", extra={"secret": True}),
    ] = None
    password_file: Annotated[
        str | None,
        Meta(description="A file that holds the password. Unset: the systemd credential `mqtt-password`.", extra=_FILE),
    ] = None
    allow_plaintext_password: Annotated[
        bool, Meta(description="Send the password without TLS to a broker on another machine.")
    ] = False
    keepalive_s: Annotated[
        int, Meta(ge=2, le=600, description="Seconds without an answer before the connection is made anew.")
    ] = 10
    topic_prefix: Annotated[_TopicLevels, Meta(description="Topics are `<topic_prefix>/<device_id>/...`.")] = (
        "edge-tracker"
    )
    state_interval_s: Annotated[
        float, Meta(ge=1, le=60, description="Seconds between `state` messages. Each expires after three times this.")
    ] = 5.0
    health_interval_s: Annotated[float, Meta(ge=1, le=3600, description="Seconds between `health` messages.")] = 30.0
    telemetry_hz: Annotated[float, Meta(ge=0, le=30, description="`telemetry` messages a second; 0 sends none.")] = 0.0
    outbox_limit: Annotated[
        int, Meta(ge=10, le=50_000, description="Alerts kept while the broker is out of reach.")
    ] = 5000
    evidence: Annotated[bool, Meta(description="Publish the readings around each alarm on `evidence`.")] = True
    summaries: Annotated[bool, Meta(description="Publish a `summary` every 15 minutes.")] = True
    commands: Annotated[
        bool, Meta(description="Obey the `command` topic. Whoever may publish there can silence alarms.")
    ] = False
    max_pause_s: Annotated[float, Meta(ge=1, le=14_400, description="The longest `pause`, in seconds.")] = 900.0
    home_assistant: Annotated[bool, Meta(description="Announce the device to Home Assistant.")] = False
    discovery_prefix: Annotated[_TopicLevels, Meta(description="Home Assistant's discovery prefix.")] = "homeassistant"

    def port_in_force(self) -> int:
        return self.port or (TLS_PORT if self.tls else PLAIN_PORT)

    def may_send_password(self) -> bool:
        return self.tls or self.allow_plaintext_password or self.host is None or _is_loopback(self.host)

    def conflicts(self) -> list[Conflict]:
        password = "password" if self.password is not None else "password_file" if self.password_file else ""
        host = self.host or ""
        bare_host = "must be a bare name or address; the port goes in mqtt.port"
        one_password = "cannot be set together with mqtt.password_file"
        plain = ("tls", "host", "allow_plaintext_password")
        checks = [
            ("/" in host or " " in host or host.count(":") == 1, Conflict("host", bare_host)),
            (password == "password" and self.password_file, Conflict("password", one_password, ("password_file",))),
            (password and not self.username, Conflict(password, "needs mqtt.username", ("username",))),
            (password and not self.may_send_password(), Conflict(password, PLAIN_PASSWORD, plain)),
            (self.ca_file and not self.tls, Conflict("ca_file", "needs mqtt.tls: true", ("tls",))),
            (self.cert_file and not self.tls, Conflict("cert_file", "needs mqtt.tls: true", ("tls",))),
            (self.key_file and not self.cert_file, Conflict("key_file", "needs mqtt.cert_file", ("cert_file",))),
        ]
        return [conflict for broken, conflict in checks if broken]


class Buzzer(Section, frozen=True):
    """A buzzer and an acknowledge button on GPIO pins."""

    pin: Annotated[_Pin | None, Meta(description="The buzzer's GPIO (BCM) number. Unset: no buzzer.")] = None
    active_high: Annotated[bool, Meta(description="Whether a high pin sounds it.")] = True
    tone_hz: Annotated[
        Annotated[int, Meta(ge=100, le=10_000)] | None,
        Meta(description="The pitch to drive a passive buzzer at. Unset: the buzzer makes its own tone."),
    ] = None
    limit_s: Annotated[
        float, Meta(ge=1, le=3600, description="Seconds that it sounds after an alarm's latest step.")
    ] = 60.0
    chirp_on: Annotated[tuple[Warned, ...], Meta(description="The other alerts, which get two short beeps.")] = (
        "drowsy",
        "distracted",
        "unwatched",
        "camera_lost",
    )
    button_pin: Annotated[
        _Pin | None, Meta(description="The GPIO number of a button, wired to ground, that acknowledges an alarm.")
    ] = None

    def conflicts(self) -> list[Conflict]:
        if self.pin is not None and self.pin == self.button_pin:
            return [Conflict("button_pin", "must differ from buzzer.pin", ("pin",))]
        return []


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
