from contextlib import ExitStack

import httpx
import pytest
from support.serving import PATIENCE, ScriptedChecker, serving


@pytest.fixture
def scripted():
    return ScriptedChecker()


@pytest.fixture
def connect(scripted):
    """Start a server, and return a client of it."""
    with ExitStack() as stack:

        def start(access=None, **limits):
            url = stack.enter_context(serving(scripted, access, **limits))
            return stack.enter_context(httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False))

        yield start
        scripted.gate.set()
