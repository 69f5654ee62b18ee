"""paho's client, and `ssl`, with OpenSSL left on the disk until TLS needs it.

paho imports 6 MB for TLS, WebSockets and proxies. Python 3.15's lazy imports do not help with `ssl`, because paho names
its exceptions at every read. So paho is given stand-ins, which nothing imported later sees.
"""

import sys
import urllib
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["Client", "MQTTMessage", "ssl"]


class _NeverRaised(Exception):
    """Any exception of a module that has not been loaded."""


class _OnDemand(ModuleType):
    def __getattr__(self, name: str) -> object:
        loaded = sys.modules.get(self.__name__)
        if name.endswith("Error") and loaded in (None, self):
            return _NeverRaised
        if loaded is self:  # it is wanted while paho is still being imported
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


_stand_ins = {name: _OnDemand(name) for name in ("ssl", "hashlib", "urllib.request") if name not in sys.modules}
sys.modules.update(_stand_ins)
vars(urllib).setdefault("request", sys.modules["urllib.request"])
try:
    from paho.mqtt.client import Client, MQTTMessage
finally:
    for _name, _stand_in in _stand_ins.items():
        if sys.modules.get(_name) is _stand_in:
            del sys.modules[_name]

if TYPE_CHECKING:
    import ssl
else:
    ssl = _OnDemand("ssl")
