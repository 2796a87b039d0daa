"""The server on a free loopback port, and a stand-in checker whose pace and faults a test controls."""

import threading
import time
from contextlib import contextmanager

from support.reports import bridge_report

from longcheck.server.access import Access
from longcheck.server.app import create_app
from longcheck.server.check_request import Limits
from longcheck.server.listening import listen, server_for, url_of
from longcheck.settings import Settings

PATIENCE = 180


class ScriptedChecker:
    """Gives `report`, a claim at a time. While `gate` is closed it waits after the second claim."""

    def __init__(self):
        self.settings = Settings(search="none")
        self.report = bridge_report()
        self.fault = None
        self.gate = threading.Event()
        self.gate.set()
        self.calls = []
        self.finished = 0

    def check(self, text=None, *, on_progress, stop, **given):
        self.calls.append({"text": text, **given})
        for done in range(len(self.report.claims) + 1):
            on_progress(self.report.claims[:done], len(self.report.claims))
            if done == 2:
                assert self.gate.wait(PATIENCE)
        if self.fault:
            raise self.fault
        self.finished += 1
        return self.report


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(checker, access=None, **limits):
    """Yield the URL. It listens on loopback, whatever address `access` is told of."""
    limits = Limits(**{"megabytes": 1, "characters": 10_000, "queue": 16} | limits)
    server = server_for(create_app(checker, access or Access(), limits), limits.queue)
    with listen("127.0.0.1", 0) as listener:
        url = url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield url
        finally:
            server.should_exit = True
            thread.join()
