"""A real Mosquitto on loopback, and a subscriber that remembers what it hears."""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from typing import NamedTuple

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

HOST = "127.0.0.1"
USER = "cab"
MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin") or "mosquitto"


def until(condition, timeout=20.0):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"not true within {timeout} s"
        time.sleep(0.01)
    return value


def make_certificate(folder, name):
    """A self-signed certificate for `localhost`, which is its own authority, and its key."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:localhost,IP:{HOST}"]
    subprocess.run([*command.split(), *names, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key


class Broker:
    """`port` has the password, TLS and access rules that are asked for. `open_port` has none: it is the test's.

    `options` and `listener` are more lines of mosquitto.conf, for the whole broker and for `port`.
    """

    def __init__(self, folder, password=None, tls=False, client_ca=None, acl=None, options=(), listener=()):
        self.folder = folder / "mosquitto"
        self.folder.mkdir(parents=True)
        with socket.create_server((HOST, 0)) as first, socket.create_server((HOST, 0)) as second:
            self.port, self.open_port = first.getsockname()[1], second.getsockname()[1]
        self.process = None
        self.listeners = []
        lines = ["per_listener_settings true", f"user {getpass.getuser()}", "max_queued_messages 100000", *options]
        lines += ["persistence true", f"persistence_location {self.folder}/", f"listener {self.port} {HOST}"]
        lines += listener
        if password:
            subprocess.run(["mosquitto_passwd", "-b", "-c", self.folder / "passwords", USER, password], check=True)
            lines.append(f"password_file {self.folder}/passwords")
        else:
            lines.append("allow_anonymous true")
        if acl:
            (self.folder / "acl").write_text(acl)
            lines.append(f"acl_file {self.folder}/acl")
        if tls:
            self.ca_file, key = make_certificate(self.folder, "broker")
            lines += [f"certfile {self.ca_file}", f"keyfile {key}"]
        if client_ca:
            lines += [f"cafile {client_ca}", "require_certificate true"]
        lines += [f"listener {self.open_port} {HOST}", "allow_anonymous true"]
        (self.folder / "mosquitto.conf").write_text("\n".join(lines) + "\n")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        for listener in self.listeners:
            listener.close()

    @property
    def settings(self):
        return [f"mqtt.host={HOST}", f"mqtt.port={self.port}"]

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen([MOSQUITTO, "-c", self.folder / "mosquitto.conf"], stderr=log, env={})
        until(self._is_listening)

    def stop(self):
        self.thaw()
        self.process.terminate()
        self.process.wait()

    def log(self):
        return (self.folder / "log").read_text()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def allow(self, acl):
        """Replace the access rules."""
        (self.folder / "acl").write_text(acl)
        self.process.send_signal(signal.SIGHUP)

    def listen(self, topics="#", lasting=True):
        """A subscriber. A lasting one's session outlives a restart of the broker, and its own absence."""
        self.listeners.append(Listener(self.open_port, f"listener-{len(self.listeners)}", topics, lasting))
        return self.listeners[-1]

    def retained(self):
        """What a new subscriber is told, by the topic's last level."""
        listener = self.listen()
        listener.sync()
        return {message.topic.rpartition("/")[2]: message.value for message in listener.heard if message.retain}

    def _is_listening(self):
        assert self.process.poll() is None, self.log()
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.open_port)) == 0


class Heard(NamedTuple):
    topic: str
    value: object
    qos: int
    retain: bool
    at: float  # on the monotonic clock


class Listener:
    def __init__(self, port, name, topics, lasting):
        self.heard, self.topics = [], topics
        subscribed = threading.Event()
        self.client = Client(CallbackAPIVersion.VERSION2, name, protocol=MQTTProtocolVersion.MQTTv5)
        self.client.reconnect_delay_set(0.05, 0.2)
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.on_message = self._hear
        session = Properties(PacketTypes.CONNECT)
        session.SessionExpiryInterval = 3600 if lasting else 0
        self.client.connect(HOST, port, clean_start=False, properties=session)
        self.client.subscribe(topics, qos=1)
        self.client.loop_start()
        assert subscribed.wait(20)

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()

    def leave(self):
        """Stop subscribing, take what is on its way, and close."""
        done = threading.Event()
        self.client.on_unsubscribe = lambda *_: done.set()
        self.client.unsubscribe(self.topics)
        assert done.wait(20)
        self.client.subscribe("test/sync", qos=1)
        self.sync()
        self.close()

    def publish(self, topic, payload, retain=False):
        self.client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(20)

    def sync(self):
        """Return once everything that the broker had before now has been heard."""
        mark = time.monotonic_ns()
        self.publish("test/sync", mark)
        until(lambda: mark in self.on("sync"))

    def on(self, name, **fields):
        """The payloads heard on topics that end in `name`, and that hold `fields`."""
        values = [message.value for message in self.heard if message.topic.endswith(f"/{name}")]
        return [value for value in values if all(value.get(key) == wanted for key, wanted in fields.items())]

    def wait(self, name, **fields):
        return until(lambda: self.on(name, **fields))[0]

    def _hear(self, _client, _data, message):
        at = time.monotonic()
        try:
            value = json.loads(message.payload)
        except (ValueError, RecursionError):
            value = message.payload.decode(errors="replace")
        self.heard.append(Heard(message.topic, value, message.qos, message.retain, at))
