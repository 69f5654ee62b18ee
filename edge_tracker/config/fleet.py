"""Telling whether two devices run the same settings."""

import json
import zlib
from operator import attrgetter

from edge_tracker.config.fields import all_keys
from edge_tracker.config.schema import Config

# What differs between devices that behave alike. So do files and secrets, which the schema marks.
OWN_KEYS = {"device_id", "preset", "camera.source", "camera.rotate", "face.region", "mqtt.username"}


def config_hash(config: Config) -> str:
    """Eight hex digits of the values that a fleet shares, however they were written and in whichever file."""
    shared = {}
    for key, setting in all_keys(Config).items():
        value = attrgetter(key)(config)
        is_file = setting.extra.get("path") and value not in setting.extra.get("keywords", ())
        if not (setting.section or key in OWN_KEYS or is_file or setting.extra.get("secret")):
            shared[key] = value
    return f"{zlib.crc32(json.dumps(shared, sort_keys=True).encode()):08x}"
