"""`longcheck serve` and `longcheck mcp`."""

import os
import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import click

from longcheck.cli.console import tell
from longcheck.cli.options import checking_options, settings_from, together
from longcheck.cli.status import Status
from longcheck.errors import LongcheckError, missing_extra

_AT_LEAST_ONE = click.IntRange(min=1)
_limit_options = together(
    click.option("--max-megabytes", default=20, show_default=True, type=_AT_LEAST_ONE, help="The largest request."),
    click.option("--max-characters", default=100_000, show_default=True, type=_AT_LEAST_ONE, help="The longest text."),
)


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs LONGCHECK_SERVE_TOKEN.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A host name that clients use for this server.")
@click.option("--max-queue", default=16, show_default=True, type=click.IntRange(min=0), help="Checks that may wait.")
@_limit_options
@checking_options
def serve_command(
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    max_queue: int,
    max_megabytes: int,
    max_characters: int,
    **options: Any,
) -> Status:
    """Serve a page to paste into and a JSON API, with the models kept warm."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("longcheck serve", "serve")
    from longcheck.server.access import TOKEN_VARIABLE, Access

    access = Access(host, allow_host, os.environ.get(TOKEN_VARIABLE, "").strip() or None)
    settings = settings_from(options)

    from longcheck.checker import Checker
    from longcheck.server.app import create_app
    from longcheck.server.check_request import Limits
    from longcheck.server.listening import listen, server_for, url_of

    with listen(host, port) as listener:  # first, so that a busy port is found before the slow loading
        checker = Checker(settings, notify=tell)
        checker.load()
        checker.extract("")  # loads the parser too
        app = create_app(checker, access, Limits(max_megabytes, max_characters, max_queue))
        tell(f"ready at {url_of(listener)} (Ctrl+C stops it)")
        with suppress(KeyboardInterrupt):
            server_for(app, max_queue).run([listener])
    return Status.DONE


@click.command("mcp")
@_limit_options
@checking_options
def mcp_command(max_megabytes: int, max_characters: int, **options: Any) -> Status:
    """Offer the tool `check` to an agent, over standard input and output."""
    if not find_spec("mcp"):
        raise missing_extra("longcheck mcp", "mcp")
    from longcheck.checker import Checker
    from longcheck.server.mcp_tool import create_server

    checker = Checker(settings_from(options), notify=tell)

    def load() -> None:
        try:
            checker.load()
        except LongcheckError as error:  # each call will fail with it too
            tell(f"error: {error}")

    # Beside the server, since a client waits only seconds for its first reply.
    threading.Thread(target=load).start()
    create_server(checker, max_characters=max_characters, max_megabytes=max_megabytes).run()
    return Status.DONE
