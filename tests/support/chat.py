"""A stand-in OpenAI-compatible server on loopback, for faults and wire formats."""

import json
import math
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An HTTP response as it is. `stall` waits before it, and `trickle` sends blank lines for so long within it."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    stall: float = 0
    trickle: float = 0


def completion(content, finish="stop", logprobs=None, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    if logprobs:
        choice["logprobs"] = {"content": logprobs}
    return Raw({"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}})


def token(text, rivals=None):
    top = [{"token": rival, "logprob": math.log(chance)} for rival, chance in (rivals or {text: 1}).items()]
    return {"token": text, "logprob": 0, "top_logprobs": top}


def one_word(**chances):
    word = max(chances, key=chances.get)
    return completion(word, logprobs=[token(word, chances)])


def rejection(status, message, **headers):
    return Raw({"error": {"message": message}}, status, {name.replace("_", "-"): v for name, v in headers.items()})


def last_message(body):
    return body["messages"][-1]["content"]


class ChatServer(ThreadingHTTPServer):
    """Gives `replies` in turn, the last for ever. Each is a text, a Raw, or a function from the body to either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies = [""]
        self.bodies = []
        self.headers = []
        self.closing = threading.Event()
        self.lock = threading.Lock()

    def says(self, *replies):
        self.replies = list(replies)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.bodies.append(body)
            server.headers.append(self.headers)
            reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        reply = reply(body) if callable(reply) else reply
        with suppress(OSError):
            self._send(reply if isinstance(reply, Raw) else completion(reply))

    def _send(self, reply):
        self.server.closing.wait(reply.stall)
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        end = time.monotonic() + reply.trickle
        while time.monotonic() < end and not self.server.closing.wait(0.05):
            self.wfile.write(b"\n")
        self.wfile.write((reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def judged(label="true", confidence=0.9, passages=(1,), **more):
    """A well-formed assessment."""
    fields = {"label": label, "confidence": confidence, "passages": list(passages), "reason": "It says so."}
    return json.dumps({**fields, "query": None, "correction": None, **more}, ensure_ascii=False)
