"""Opening the port, and running the app on it."""

import os
import socket
from typing import cast

import uvicorn
from fastapi import FastAPI

from longcheck.errors import InputError

# Each connection may hold a request's body in memory.
_MOST_CONNECTIONS = 64
_SECONDS_TO_FINISH = 5


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for open requests before it tells the app, and a check can take minutes.
        cast(FastAPI, self.config.app).state.queue.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    shown = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, f"[{host}]" if ":" in host else host)
    return f"http://{shown}:{port}"


def server_for(app: FastAPI, queue: int) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS + queue,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return _Server(config)
