"""Opening the port, and running the app on it."""

import os
import socket

import uvicorn
from fastapi import FastAPI

from longcheck.errors import InputError

# Each connection may hold a request's body in memory.
_MOST_CONNECTIONS = 64
_SECONDS_TO_FINISH = 2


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
    return uvicorn.Server(config)
