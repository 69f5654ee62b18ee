"""A real Home Assistant with the MQTT integration and some automations: hass.py FOLDER PORT

It runs in Home Assistant's own Python. It prints each new state and each use of the lamp or the phone as a line of
JSON, and calls the services that it is given on standard input.
"""

import asyncio
import json
import os
import socket
import sys
from pathlib import Path

import yaml
from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.setup import async_setup_component


def say(name, value):
    os.write(1, json.dumps([name, value]).encode() + b"\n")  # in one piece, since several threads call this


async def main(folder, port):
    Path(folder, "configuration.yaml").touch()
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    with socket.create_server(("127.0.0.1", 0)) as free:
        http = {"server_host": "127.0.0.1", "server_port": free.getsockname()[1]}
    config = {"http": http, "automation": yaml.safe_load(Path(folder, "automations.yaml").read_text())}
    for component in ("homeassistant", "http", "automation"):
        assert await async_setup_component(hass, component, config), component
    await hass.async_start()

    hass.bus.async_listen(
        "state_changed", lambda e: e.data["new_state"] and say(e.data["entity_id"], e.data["new_state"].state)
    )
    flow = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
    await hass.config_entries.flow.async_configure(flow["flow_id"], {"broker": "127.0.0.1", "port": int(port)})
    for domain, service in (("light", "turn_on"), ("notify", "notify")):
        hass.services.async_register(domain, service, lambda call: say(call.domain, dict(call.data)))
    while line := await asyncio.to_thread(sys.stdin.readline):
        service, entity = line.split()
        await hass.services.async_call(entity.partition(".")[0], service, {"entity_id": entity})
    await hass.async_stop()


asyncio.run(main(*sys.argv[1:]))
