"""A small web on loopback: pages, a search endpoint in SearXNG's shape, and faults on demand."""

import contextlib
import html
import json
import re
import socket
import struct
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

FAULTS = ("429", "500", "reset", "stall", "endless", "loop", "challenge")
CHALLENGE = "<html><title>Just a moment...</title><body><p>Enable JavaScript and cookies to continue</p></body></html>"


@dataclass
class Asked:
    method: str
    path: str
    params: dict
    headers: dict
    body: bytes


class Web:
    """Use it in a `with`. `routes` maps a path to a function of the handler; `fault` may name one for any request."""

    def __init__(self, tls=None):
        self.routes = {"/search": self._search}
        self.pages = {}
        self.asked = []
        self.fault = lambda asked: None
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.web = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        return {"search": "searxng", "search_url": self.url, "allow_private": True}

    @property
    def paths(self):
        return [asked.path for asked in self.asked]

    def page(self, path, *paragraphs, title="A page"):
        """Serve an article that searches can find, and give its URL."""
        body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
        head = f'<meta charset="utf-8"><title>{html.escape(title)}</title>'
        self.pages[path] = (title, paragraphs, _words(" ".join(paragraphs)))
        return self.serve(
            path, f"<!doctype html><html><head>{head}</head><body><article>{body}</article></body></html>"
        )

    def serve(self, path, body="", status=200, **headers):
        """Serve a fixed answer; a dict goes as JSON. Header names are written with underscores."""
        self.routes[path] = lambda handler: handler.answer(body, status, **headers)
        return self.url + path

    def _search(self, handler):
        wanted = _words(handler.asked.params["q"])
        ranked = sorted(self.pages, key=lambda path: -len(wanted & self.pages[path][2]))
        results = [
            {"url": self.url + path, "title": title, "content": max(texts, key=lambda t: len(wanted & _words(t)))}
            for path in ranked[:10]
            for title, texts, words in [self.pages[path]]
            if wanted & words
        ]
        handler.answer({"results": results, "unresponsive_engines": []})


def _words(text):
    return set(re.findall(r"\w{4,}", text.lower()))


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, url = self.server.web, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.asked = Asked(self.command, url.path, dict(parse_qsl(url.query)), headers, body)
        web.asked.append(self.asked)
        with contextlib.suppress(OSError):  # the client has given up
            if fault := "loop" if url.path == "/loop" else web.fault(self.asked):
                self.fail(fault)
            elif url.path in web.routes:
                web.routes[url.path](self)
            else:
                self.answer("Not found", 404)

    do_POST = do_GET  # noqa: N815

    def answer(self, body="", status=200, **headers):
        kind = "application/json" if isinstance(body, dict) else "text/html; charset=utf-8"
        body = json.dumps(body) if isinstance(body, dict) else body
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"content_type": kind, "content_length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(data)

    def fail(self, fault):
        closing = self.server.web.closing
        if fault.isdigit():
            self.answer("Trouble", int(fault))
        elif fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif fault == "stall":
            closing.wait(60)
        elif fault == "challenge":
            self.answer(CHALLENGE)
        elif fault == "loop":
            self.answer("", 302, location="/loop")
        else:
            start, piece, pause = {
                "endless": (b"HTTP/1.0 200 OK\r\n\r\n", b"<p>more</p>" * 10_000, 0),
                "slow body": (b"HTTP/1.0 200 OK\r\n\r\n", b"x", 0.05),
                "slow headers": (b"HTTP/1.0 200 OK\r\nX-Wait: ", b"x", 0.05),
            }[fault]
            self.wfile.write(start)
            while not closing.wait(pause):
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
