import base64
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support.reports import claim, passage, report_of
from support.serving import PATIENCE, serving, wait_until

from longcheck.errors import CheckError, InputError
from longcheck.records import Page
from longcheck.report.stored import parse_report

REQUEST = {"text": "The Varn Bridge opened in 1931."}
JSON = {"Content-Type": "application/json"}


def upload(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


def pending(client):
    return client.get("/api/health").json()["pending"]


def test_a_check_answers_with_the_report_and_passes_the_request_on(connect, scripted):
    asked = REQUEST | {
        "question": "When?",
        "contexts": ["A note.", {"text": "A page.", "title": "T"}],
        "claims": ["C."],
    }
    reply = connect().post("/api/check", json=asked)
    assert parse_report(reply.content) == scripted.report
    assert scripted.calls == [asked | {"contexts": ["A note.", Page(text="A page.", title="T")], "known": ()}]


def test_no_contexts_and_empty_contexts_stay_apart(connect, scripted):
    client = connect()
    client.post("/api/check", json=REQUEST)
    client.post("/api/check", json=REQUEST | {"contexts": []})
    assert [call["contexts"] for call in scripted.calls] == [None, []]


def test_uploads_are_read_by_their_format_and_encoding(connect, scripted):
    asked = {
        "file": upload("draft.md", "# Café\n\nIt opened in 1931.".encode("utf-16")),
        "context_files": [upload("C:\\notes\\bridge.html", b"<p>It opened in <b>1932</b>.</p>")],
    }
    assert connect().post("/api/check", json=asked).status_code == 200
    (source,) = scripted.calls[0]["contexts"]
    assert scripted.calls[0]["text"].title == "Café"
    assert (source.title, [each.text for each in source.paragraphs]) == ("bridge.html", ["It opened in 1932."])


def test_a_path_in_a_request_is_only_a_label(connect, scripted, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("The vault code is 4471.")
    client = connect()
    refused = client.post("/api/check", json=REQUEST | {"sources": [str(secret)]})
    assert (refused.status_code, "'contexts'" in refused.json()["error"]["message"]) == (422, True)
    named = {"file": upload(str(secret), b"Mine."), "context_files": [upload(secret.as_uri(), b"Also mine.")]}
    client.post("/api/check", json=named)
    assert scripted.calls[0]["text"].text == "Mine."
    assert scripted.calls[0]["contexts"][0].url == "secret.txt"
    assert "4471" not in repr(scripted.calls)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{}", "give 'text', 'file' or 'claims'"),
        ("[]", "object"),
        ("", "Invalid JSON"),
        ('{"text": "\\ud800"}', "Invalid JSON"),
        ('{"text": 5}', "text: Input should be a valid string"),
        ('{"text": "a", "threshold": 0.6}', "there is no field 'threshold'"),
        ('{"text": "a", "contexts": [{"url": "u"}]}', "contexts.0.text: Field required"),
        ('{"text": "a", "file": {"name": "a", "data": ""}}', "not both"),
        ('{"file": {"name": "a.txt", "data": "%%%"}}', "file.data: not base64"),
        ('{"file": {"name": "a.txt", "data": null}}', "file.data: not base64"),
        (json.dumps({"file": upload("a.pdf", b"%PDF-1.4 torn")}), "cannot read a.pdf"),
        (json.dumps(REQUEST | {"context_files": [upload("p.jsonl", b"{}")]}), "list of pages"),
    ],
)
def test_a_bad_request_is_told_why(connect, scripted, body, message):
    reply = connect().post("/api/check", content=body, headers=JSON)
    assert (reply.status_code, reply.json()["error"]["code"]) == (422, "bad_input")
    assert message in reply.json()["error"]["message"]
    assert not scripted.calls


@pytest.mark.parametrize(
    "asked",
    [{"text": "a" * 101}, {"claims": ["a" * 60, "b" * 60]}, {"file": upload("a.txt", b"a" * 101)}],
)
def test_a_text_over_the_limit_is_refused(connect, scripted, asked):
    client = connect(characters=100)
    assert client.post("/api/check", json=asked).status_code == 413
    assert not scripted.calls
    assert client.post("/api/check", json={"text": "a" * 100}).status_code == 200


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused(connect, chunked):
    body = json.dumps(REQUEST | {"contexts": ["a" * 1_000_000]}).encode()
    reply = connect().post("/api/check", content=iter([body]) if chunked else body, headers=JSON)
    assert (reply.status_code, reply.json()["error"]["code"]) == (413, "too_large")


@pytest.mark.parametrize(
    ("fault", "status", "code"),
    [
        (InputError("no good"), 422, "bad_input"),
        (CheckError("model", "down"), 502, "model"),
        (KeyError("inner"), 500, "bug"),
    ],
)
def test_a_fault_is_an_error_on_both_routes_and_the_server_goes_on(connect, scripted, fault, status, code):
    client = connect()
    scripted.fault = fault
    reply = client.post("/api/check", json=REQUEST)
    assert (reply.status_code, reply.json()["error"]["code"], "inner" in reply.text) == (status, code, False)
    last = client.post("/api/check/stream", json=REQUEST).text.splitlines()[-1]
    assert json.loads(last) == {"event": "error", **reply.json()}
    scripted.fault = None
    assert client.post("/api/check", json=REQUEST).status_code == 200


def test_the_stream_gives_each_verdict_once_before_the_check_ends(connect, scripted):
    scripted.gate.clear()
    with connect().stream("POST", "/api/check/stream", json=REQUEST) as reply:
        events = map(json.loads, reply.iter_lines())
        seen = [next(events)]
        while seen[-1].get("done") != 2:
            seen.append(next(events))
        assert not scripted.finished
        scripted.gate.set()
        *seen, last = [*seen, *events]
    assert [each for event in seen for each in event.get("claims", [])] == last["report"]["claims"]
    assert (parse_report(last["report"]), "html" in last) == (scripted.report, False)


def test_served_html_links_to_no_file(connect, scripted):
    evidence = [passage("It opened in 1932.", "refutes", url="file:///srv/notes/bridge.md")]
    scripted.report = report_of("A.", [claim("A.", "refuted", [(0, 2)], evidence=evidence)])
    html = json.loads(connect().post("/api/check/stream?html=true", json=REQUEST).text.splitlines()[-1])["html"]
    assert "bridge.md" in html
    assert "/srv/notes" not in html


def test_a_full_queue_refuses_until_there_is_room(connect, scripted):
    client = connect(queue=1)
    scripted.gate.clear()
    with ThreadPoolExecutor() as clients:
        replies = [clients.submit(client.post, "/api/check", json=REQUEST) for _ in range(2)]
        wait_until(lambda: pending(client) == 2)
        refused = client.post("/api/check", json=REQUEST)
        scripted.gate.set()
    assert (refused.status_code, "Retry-After" in refused.headers) == (429, True)
    assert [reply.result().status_code for reply in replies] == [200, 200]
    assert client.post("/api/check", json=REQUEST).status_code == 200


@pytest.mark.parametrize("route", ["/api/check", "/api/check/stream"])
def test_clients_that_go_away_lose_their_place_and_end_their_check(connect, scripted, route):
    client = connect()
    scripted.gate.clear()
    for _ in range(2):
        with pytest.raises(httpx.ReadTimeout):
            client.post(route, json=REQUEST, timeout=httpx.Timeout(10, read=0.5))
    wait_until(lambda: pending(client) == 1)
    scripted.gate.set()
    wait_until(lambda: pending(client) == 0)
    assert (len(scripted.calls), scripted.finished) == (1, 0)


def test_stopping_the_server_tells_its_clients(scripted):
    scripted.gate.clear()
    with ThreadPoolExecutor() as clients, serving(scripted) as url:
        reply = clients.submit(httpx.post, f"{url}/api/check", json=REQUEST, timeout=PATIENCE, trust_env=False)
        wait_until(lambda: scripted.calls)
    scripted.gate.set()
    assert (reply.result().status_code, reply.result().json()["error"]["code"]) == (503, "stopping")
