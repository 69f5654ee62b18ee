"""Where the broker is, and the secrets that open it."""

import os
from pathlib import Path
from typing import Literal

from edge_tracker.config.outputs import PLAIN_PASSWORD, Mqtt
from edge_tracker.config.schema import Config
from edge_tracker.errors import ConfigError, EdgeTrackerError
from edge_tracker.outputs.mqtt.on_demand import ssl

CREDENTIAL = "mqtt-password"
CREDENTIAL_STORE = "/etc/credstore"  # where systemd takes it from, and so where a command in a shell finds it
LONGEST_PASSWORD = 65_535  # bytes; MQTT's own limit

Cause = Literal[
    "unreachable",
    "login",
    "certificate",
    "protocol",
    "retain",  # it allows no retained messages
    "dropped",  # it ended a connection that it had accepted
    "denied",
    "unheard",  # it took the message, and had no subscriber for it
    "unconfirmed",  # on MQTT 3.1.1, the message could not be read back
]


class BrokerError(EdgeTrackerError):
    """The broker cannot be reached, or refuses."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Endpoint:
    """The broker of a config, with its files read, so that a bad one is refused before anything depends on it."""

    def __init__(self, config: Config) -> None:
        if config.mqtt.host is None:
            raise ConfigError("no broker is configured: set mqtt.host")
        self.config = config
        self.host = config.mqtt.host
        self.port = config.mqtt.port_in_force()
        self.password = _password(config.mqtt)
        self.tls = _tls_context(config.mqtt) if config.mqtt.tls else None

    def __str__(self) -> str:
        return f"the broker at {self.host}:{self.port}"

    def same_session(self, other: "Endpoint | None") -> bool:
        """Whether a connection made for `other` still serves."""
        return other is self or (other is not None and other._session() == self._session())

    def _session(self) -> object:
        return self.config.device_id, self.config.mqtt, self.config.vehicle.source == "mqtt", self.password


def _password(mqtt: Mqtt) -> bytes | None:
    if mqtt.password is not None:
        return mqtt.password.encode()
    if mqtt.username is None:
        return None
    file = Path(mqtt.password_file or Path(os.environ.get("CREDENTIALS_DIRECTORY", CREDENTIAL_STORE), CREDENTIAL))
    try:
        with file.open("rb") as stream:
            password = stream.read(LONGEST_PASSWORD + 1).rstrip(b"\r\n")
    except OSError as error:
        if mqtt.password_file is None:
            return None
        raise ConfigError(f"mqtt.password_file: cannot read {file}: {error.strerror}") from error
    if len(password) > LONGEST_PASSWORD:
        raise ConfigError(f"{file} is too long to be a password")
    if password and not mqtt.may_send_password():
        raise ConfigError(f"the password in {file} {PLAIN_PASSWORD}")
    return password or None


def _tls_context(mqtt: Mqtt) -> "ssl.SSLContext":
    try:
        context = ssl.create_default_context(cafile=mqtt.ca_file)
    except OSError as error:
        raise ConfigError(f"mqtt.ca_file: cannot use {mqtt.ca_file}: {error.strerror}") from error
    # Python 3.13 turns this on, and it rejects an authority made as mosquitto-tls(7) says, for want of a key usage.
    # The chain and the host name are verified without it.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if mqtt.cert_file:
        try:
            # Without a password, OpenSSL would wait at the terminal for an encrypted key's.
            context.load_cert_chain(mqtt.cert_file, mqtt.key_file, password="")
        except OSError as error:
            files = f"{mqtt.cert_file} with the unencrypted key in {mqtt.key_file or 'it'}"
            raise ConfigError(f"mqtt.cert_file: cannot use {files}: {error.strerror}") from error
    return context
