"""Passwords, TLS and access rules, against a real Mosquitto."""

import json
import logging
import subprocess
import sys
from contextlib import contextmanager

import pytest

from edge_tracker.config.loading import load_config
from edge_tracker.errors import ConfigError
from edge_tracker.outputs.mqtt.endpoint import BrokerError, Endpoint
from edge_tracker.outputs.mqtt.probe import probe_broker
from edge_tracker.outputs.mqtt.publisher import Publisher
from edge_tracker.records.outbox import Outbox
from tests.broker import USER, Broker, make_certificate, until

PASSWORD = "pässword 1"


def config(*settings):
    return load_config(None, ["device_id=cab-7", *settings])


def cause(*settings):
    try:
        probe_broker(config(*settings))
    except BrokerError as error:
        assert "\n" not in str(error) and PASSWORD not in str(error)
        return error.cause
    return None


@contextmanager
def publishing(settings):
    outbox = Outbox(settings.state_dir, 10)
    publisher = Publisher(outbox, Endpoint(settings), on_command=print, on_vehicle=print)
    receipt = outbox.add(1, {"event_type": "sleep"})
    publisher.hurry()
    yield publisher, receipt
    publisher.close(10)
    outbox.close(10)


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_a_password_from_the_config_a_file_or_a_credential(tmp_path, monkeypatch, protocol):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    with Broker(tmp_path, password=PASSWORD) as broker:
        login = [*broker.settings, f"mqtt.username={USER}", f"mqtt.protocol={protocol}"]
        assert cause(*login) == cause(*login, "mqtt.password=wrong") == "login"
        assert cause(*login, f"mqtt.password={PASSWORD}") is None
        (tmp_path / "file").write_text(f"{PASSWORD}\r\n")
        assert cause(*login, f"mqtt.password_file={tmp_path}/file") is None
        (tmp_path / "file").rename(tmp_path / "mqtt-password")
        assert cause(*login) is None
    assert cause(*login) == "unreachable"


def test_a_password_without_tls_stays_on_this_machine(tmp_path, monkeypatch):
    """Nothing here connects."""
    elsewhere = ["mqtt.host=broker.invalid", f"mqtt.username={USER}"]
    with pytest.raises(ConfigError, match="unencrypted"):
        config(*elsewhere, "mqtt.password=secret")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    (tmp_path / "mqtt-password").write_text("secret")
    with pytest.raises(ConfigError, match="unencrypted"):
        Endpoint(config(*elsewhere))
    assert Endpoint(config(*elsewhere, "mqtt.allow_plaintext_password=true")).port == 1883
    assert Endpoint(config(*elsewhere, "mqtt.tls=true")).port == 8883


@pytest.mark.parametrize("key", ["password_file", "ca_file", "cert_file"])
def test_a_missing_file_is_named(key):
    with pytest.raises(ConfigError, match=f"mqtt.{key}: cannot .* /no/such"):
        Endpoint(config("mqtt.host=localhost", "mqtt.tls=true", f"mqtt.username={USER}", f"mqtt.{key}=/no/such"))


def test_the_brokers_certificate_is_verified(tmp_path):
    with Broker(tmp_path, tls=True) as broker:
        tls = [*broker.settings, "mqtt.tls=true"]
        trusted = [*tls, f"mqtt.ca_file={broker.ca_file}"]
        assert cause(*trusted) is None
        assert cause(*tls) == "certificate"
        assert cause(*trusted, "mqtt.host=127.1") == "certificate"  # the same address, by a name that it lacks
        assert cause(*broker.settings) == "protocol"
        assert cause(*trusted, f"mqtt.port={broker.open_port}") == "protocol"


def test_openssl_is_loaded_only_once_tls_is_used(tmp_path):
    program = """if True:
        import json, sys
        import edge_tracker.cli.run
        from edge_tracker.config.loading import load_config
        from edge_tracker.outputs.mqtt.connection import BrokerError, Connection, Endpoint
        for settings in json.loads(sys.argv[1]):
            try:
                with Connection(Endpoint(load_config(None, settings)), "cab-7") as connection:
                    connection._client.loop_read()  # with nothing to read, so paho names ssl's exceptions
                    outcome = "connected"
            except BrokerError as error:
                outcome = error.cause
            print(outcome, bool({"_ssl", "_hashlib"} & sys.modules.keys()))
    """
    with Broker(tmp_path, tls=True) as broker:
        plain, tls = broker.settings, [*broker.settings, "mqtt.tls=true"]
        visits = [[*plain, f"mqtt.port={broker.open_port}"], plain, tls, [*tls, f"mqtt.ca_file={broker.ca_file}"]]
        printed = subprocess.check_output([sys.executable, "-c", program, json.dumps(visits)], text=True)
    assert printed.splitlines() == ["connected False", "protocol False", "certificate True", "connected True"]


# As in mosquitto-tls(7): the authority has no key usage, and the server's certificate only a common name.
MOSQUITTO_RECIPE = """
    openssl req -new -x509 -days 2 -extensions v3_ca -keyout ca.key -out ca.crt -nodes -subj /CN=authority
    openssl genrsa -out server.key 2048
    openssl req -out server.csr -key server.key -new -subj /CN=localhost
    openssl x509 -req -in server.csr -CA ca.crt -CAkey ca.key -CAcreateserial -out server.crt -days 2
"""


def test_an_authority_made_by_mosquittos_recipe_is_trusted_and_nothing_else(tmp_path):
    subprocess.run(["sh", "-ec", MOSQUITTO_RECIPE], cwd=tmp_path, check=True, capture_output=True)
    stranger, _ = make_certificate(tmp_path, "stranger")
    with Broker(tmp_path, listener=[f"certfile {tmp_path}/server.crt", f"keyfile {tmp_path}/server.key"]) as broker:
        trusted = [*broker.settings, "mqtt.host=localhost", "mqtt.tls=true", f"mqtt.ca_file={tmp_path}/ca.crt"]
        assert cause(*trusted) is None
        assert cause(*trusted, f"mqtt.ca_file={stranger}") == "certificate"
        assert cause(*trusted, "mqtt.host=127.0.0.1") == "certificate"


def test_a_client_certificate(tmp_path):
    certificate, key = make_certificate(tmp_path, "cab-7")
    with Broker(tmp_path, tls=True, client_ca=certificate) as broker:
        trusted = [*broker.settings, "mqtt.tls=true", f"mqtt.ca_file={broker.ca_file}"]
        assert cause(*trusted) == "protocol"
        with publishing(config(*trusted, f"mqtt.cert_file={certificate}", f"mqtt.key_file={key}")) as (_, receipt):
            assert receipt.wait(20)


def test_a_refused_login_is_logged_once_and_without_the_password(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with Broker(tmp_path, password="other") as broker:
        with publishing(config(*broker.settings, f"mqtt.username={USER}", f"mqtt.password={PASSWORD}")):
            until(lambda: broker.log().count("not authorised") > 1)
        assert caplog.text.count("refused the login") == 1 and PASSWORD not in caplog.text


def test_a_denied_alert_is_reported_and_kept_until_it_is_allowed(tmp_path):
    with Broker(tmp_path, acl="topic write edge-tracker/cab-7/availability\n") as broker:
        assert cause(*broker.settings) == "denied"
        with publishing(config(*broker.settings)) as (publisher, receipt):
            assert "denied publishing to edge-tracker/cab-7/alert" in until(lambda: publisher.fault)
            assert not receipt.is_set()
            broker.listen()
            broker.allow("topic write edge-tracker/cab-7/#\n")
            assert receipt.wait(20) and publisher.fault is None
