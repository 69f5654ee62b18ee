"""Reading the config again, out of the frame loop's way."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue

from edge_tracker.config.schema import Config
from edge_tracker.service.daemon import Daemon

REST_S = 0.5  # between reloads; whatever is asked for meanwhile is done once


class Reloads:
    """`ask` is safe in a signal handler, however often it comes."""

    def __init__(self, daemon: Daemon, load: Callable[[], Config]) -> None:
        self._daemon, self._load = daemon, load
        self._asked: SimpleQueue[None] = SimpleQueue()  # unlike a lock or an Event, it is reentrant
        threading.Thread(target=self._serve, name="reload", daemon=True).start()

    def ask(self) -> None:
        if self._asked.empty():
            self._asked.put(None)

    def _serve(self) -> None:
        while True:
            self._asked.get()
            loaded: Future[Config] = Future()
            try:
                loaded.set_result(self._load())
            except Exception as error:  # the daemon meets it when it asks for the result
                loaded.set_exception(error)
            self._daemon.post(partial(self._daemon.reload, loaded.result))
            time.sleep(REST_S)
