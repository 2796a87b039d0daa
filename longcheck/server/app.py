"""The page and the JSON API, over one warm Checker."""

import json
import logging
import secrets
import threading
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from longcheck.documents.formats import SUFFIXES
from longcheck.errors import CheckError, InputError, LongcheckError
from longcheck.records import Report
from longcheck.report.html import REPORT_SCRIPTS, REPORT_STYLES
from longcheck.report.messages import chinese
from longcheck.report.templating import render_page
from longcheck.server.access import Access
from longcheck.server.check_request import Limits, read_request
from longcheck.server.job_queue import JobQueue, OnProgress, Progress, Waiting
from longcheck.server.page import for_the_page, without_flags

if TYPE_CHECKING:
    from longcheck.checker import Checker

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}
_CODES = {
    400: "bad_host",
    401: "bad_token",
    403: "bad_origin",
    404: "not_found",
    405: "bad_method",
    413: "too_large",
    415: "not_json",
    429: "busy",
    503: "stopping",
}
# FastAPI would otherwise serve documentation pages that load scripts from a CDN.
_NO_DOCS: dict[str, Any] = {"openapi_url": None, "docs_url": None, "redoc_url": None}

Events = AsyncIterator[Waiting | Progress | Report]


def create_app(checker: "Checker", access: Access, limits: Limits) -> FastAPI:
    queue = JobQueue(limits.queue)
    app = FastAPI(dependencies=[Depends(access.check_caller)], redirect_slashes=False, **_NO_DOCS)
    app.state.queue = queue
    secret = secrets.token_bytes()  # after a restart, the settings and the sources may be others
    for kind in (HTTPException, LongcheckError, ClientDisconnect):
        app.add_exception_handler(kind, lambda _, error: _error_response(error))

    async def start(request: Request) -> tuple[Events, str]:
        """With the key that stands for the request's sources."""
        await access.check_token(request)
        queue.refuse_if_full()  # before the body is read
        asked = await read_request(request, limits)
        key = asked.key(secret)

        def work(on_progress: OnProgress, abandoned: threading.Event) -> Report:
            return checker.check(
                asked.subject(limits),
                question=asked.question,
                contexts=asked.sources(),
                claims=asked.claims,
                on_progress=on_progress,
                stop=abandoned,
                known=asked.earlier.claims if asked.earlier and asked.earlier.key == key else (),
            )

        return queue.follow(queue.submit(work), request.is_disconnected), key

    @app.get("/")
    async def page() -> Response:
        html = render_page(
            "serve.html",
            styles=(*REPORT_STYLES, "serve.css"),
            scripts=(*REPORT_SCRIPTS, "storage.js", "editor.js", "request.js", "serve.js"),
            chinese=chinese().table,
            connects=True,
            settings=checker.settings,
            needs_token=access.token is not None,
            limits=limits,
            source_suffixes=SUFFIXES,
        )
        return HTMLResponse(html, headers=_HEADERS)

    @app.get("/api/health")
    async def health() -> Response:
        return JSONResponse({"version": version("longcheck"), "pending": len(queue.pending())}, headers=_HEADERS)

    @app.post("/api/check")
    async def check(request: Request) -> Response:
        events, _ = await start(request)
        return await _answer(events)

    @app.post("/api/check/stream")
    async def stream(request: Request) -> Response:
        lines = _lines(*await start(request), with_html=request.query_params.get("html") == "true")
        return StreamingResponse(lines, media_type="application/x-ndjson", headers=_HEADERS)

    return app


async def _answer(events: Events) -> Response:
    try:
        reports = [event async for event in events if isinstance(event, Report)]
    except Exception as error:
        return _error_response(error)
    if not reports:
        raise ClientDisconnect
    return Response(reports[0].model_dump_json(), media_type="application/json", headers=_HEADERS)


async def _lines(events: Events, key: str, *, with_html: bool) -> AsyncIterator[str]:
    sent: set[str] = set()
    try:
        async for event in events:
            if isinstance(event, Waiting):
                yield _line(event="waiting", ahead=event.ahead)
            elif isinstance(event, Progress):
                new = [claim.model_dump(mode="json") for claim in event.claims if claim.text not in sent]
                sent.update(claim.text for claim in event.claims)
                yield _line(event="progress", done=len(event.claims), total=event.total, claims=new)
            else:
                drawn = await run_in_threadpool(for_the_page, event) if with_html else {}
                yield _line(event="report", report=event.model_dump(mode="json"), key=key, **drawn)
    except Exception as error:
        described = _describe(error)[1]
        yield _line(
            event="error", error=described | ({"message": without_flags(described["message"])} if with_html else {})
        )


def _line(**fields: Any) -> str:
    return json.dumps(fields) + "\n"


def _error_response(error: Exception) -> Response:
    status, described = _describe(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    return JSONResponse({"error": described}, status, {**_HEADERS, **(headers or {})})


def _describe(error: Exception) -> tuple[int, dict[str, str]]:
    if isinstance(error, HTTPException):
        return error.status_code, {"code": _CODES.get(error.status_code, "refused"), "message": error.detail}
    if isinstance(error, InputError | ClientDisconnect):
        return 422, {"code": "bad_input", "message": str(error)}
    if isinstance(error, CheckError):
        return 502, {"code": error.code, "message": error.message}
    logging.getLogger(__name__).error("a bug in longcheck", exc_info=error)
    return 500, {"code": "bug", "message": "a bug in longcheck: the server's log has the details"}
