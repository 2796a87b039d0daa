"""What servers do: dialects, limits, stalls, and keys."""

import signal
import subprocess
import sys
import threading
import time

import pytest
from support.chat import Raw, chat_server, judged, one_word, rejection

from longcheck.errors import InputError
from longcheck.models.chat.endpoint import Endpoint
from longcheck.settings import Settings
from longcheck.verify.llm import LlmReasoner


def format_of(body):
    return body.get("response_format", {}).get("type")


@pytest.mark.parametrize("complaint", ["This response_format type is unavailable now", "Bad request"])
@pytest.mark.parametrize("accepted", ["json_object", None])
def test_a_rejected_format_is_given_up_for_good(server, connect, reasoner_input, accepted, complaint):
    server.says(lambda body: judged() if format_of(body) == accepted else rejection(400, complaint))
    reasoner = LlmReasoner(*connect(), knowledge=False)
    assert reasoner.assess([reasoner_input()])[0].confidence == 0.9
    assert format_of(server.bodies[0]) == "json_schema"
    server.bodies.clear()
    reasoner.assess([reasoner_input("Another claim.")])
    assert [format_of(body) for body in server.bodies] == [accepted]


def test_a_strict_server_gets_only_the_fields_that_it_knows(server, assess):
    def strict(body):
        if unknown := body.keys() & {"thinking", "enable_thinking", "chat_template_kwargs"}:
            return rejection(400, f"Unknown parameter: '{min(unknown)}'.")
        if "max_tokens" in body:
            return rejection(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return rejection(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        return judged()

    server.says(strict)
    assert assess().confidence == 0.9
    assert set(server.bodies[-1]) == {
        "model",
        "messages",
        "max_completion_tokens",
        "reasoning_effort",
        "response_format",
    }


def test_a_format_rejected_with_status_500_is_given_up(server, assess):
    complaint = 'response_format type must be one of "text" or "json_object", but got: json_schema'
    rejected = rejection(500, complaint, Retry_After="0.01")
    server.says(lambda body: rejected if format_of(body) == "json_schema" else judged())
    assert assess().confidence == 0.9


def test_a_hosted_qwen3_gets_the_switch_that_it_demands(server, assess):
    rejected = rejection(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    server.says(lambda body: judged() if body.get("enable_thinking") is False else rejected)
    assert assess().confidence == 0.9


def test_an_error_sent_with_status_200_is_quoted(server, assess, monkeypatch):
    monkeypatch.setenv("LONGCHECK_API_KEY", "sk-secret")
    server.says(Raw({"error": "Unexpected endpoint or method for sk-secret"}))
    assert "Unexpected endpoint or method for ***" in assess().message


def test_one_rejected_prompt_fails_alone_and_changes_nothing(server, connect, reasoner_input):
    server.says(lambda body: rejection(400, "Content risk") if "Banned" in str(body) else judged())
    failed, fine = LlmReasoner(*connect(concurrency=1), knowledge=False).assess(
        [reasoner_input("Banned."), reasoner_input()]
    )
    assert (failed.code, fine.confidence) == ("model_error", 0.9)
    assert format_of(server.bodies[-1]) == "json_schema"


def test_retry_after_is_waited_for(server, assess):
    times = []

    def limited(_):
        times.append(time.monotonic())
        return judged() if len(times) > 1 else rejection(429, "Slow down", Retry_After="1")

    server.says(limited)
    assert assess().confidence == 0.9
    assert times[1] - times[0] >= 0.99


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (rejection(429, "Slow down", Retry_After="0.01"), "model_rate_limit"),
        (rejection(429, "Tomorrow", Retry_After="86400"), "model_rate_limit"),
        (rejection(503, "Overloaded", Retry_After="0.01"), "model_error"),
    ],
)
def test_a_server_that_stays_busy_fails_the_claim(server, assess, reply, code):
    server.says(reply)
    assert assess().code == code


@pytest.mark.parametrize("stall", [Raw(stall=60), Raw(trickle=60)])
def test_a_stall_fails_the_claim_and_is_not_tried_again(server, assess, stall):
    server.says(stall)
    assert assess(model_timeout=0.5).code == "model_timeout"
    assert len(server.bodies) == 1


def test_a_dead_server_is_not_waited_for_claim_after_claim(server, connect, reasoner_input):
    server.says(Raw(trickle=60))
    reasoner = LlmReasoner(*connect(model_timeout=0.2), knowledge=False)
    failures = reasoner.assess([reasoner_input(f"Claim {number}.") for number in range(40)])
    assert {failure.code for failure in failures} == {"model_timeout", "model_unreachable"}
    assert len(server.bodies) <= 8


def test_a_server_that_has_gone_fails_the_claim(assess):
    with chat_server() as gone:
        pass
    assert assess(base_url=gone.url, model_timeout=5).code == "model_unreachable"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (
            rejection(401, "Incorrect API key provided: sk-secret.\nSee the docs."),
            "rejects the key in LONGCHECK_API_KEY",
        ),
        (rejection(404, "model 'stand-in' not found"), "does not serve the model 'stand-in'"),
        (Raw({"error": "unknown model"}, 400), "does not serve the model 'stand-in'"),
        (rejection(400, "Model Not Exist"), "does not serve the model 'stand-in'"),
        (rejection(400, "The supported API model names are a or b, but you passed stand-in."), "names are a or b"),
        (rejection(400, "stand-in is not a valid model ID"), "does not serve the model 'stand-in'"),
        (Raw([{"error": {"message": "API key not valid. Please pass a valid API key."}}], 400), "rejects the key"),
    ],
)
def test_a_wrong_key_or_model_stops_the_run_at_once(server, connect, reasoner_input, monkeypatch, reply, message):
    monkeypatch.setenv("LONGCHECK_API_KEY", "sk-secret")
    server.says(reply)
    with pytest.raises(InputError, match=message) as raised:
        LlmReasoner(*connect(), knowledge=False).assess([reasoner_input(f"Claim {number}.") for number in range(40)])
    assert "sk-secret" not in str(raised.value)
    assert str(raised.value).isprintable()
    assert len(server.bodies) <= 4


def test_another_services_account_is_not_sent(server, assess, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "DEEPSEEK_API_KEY"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nauthorization: Bearer private")
    server.says(judged())
    assert assess().confidence == 0.9
    assert "private" not in str(server.headers[0])


def test_a_key_goes_to_the_server_and_nowhere_else(server, assess, monkeypatch, tmp_path):
    monkeypatch.setenv("LONGCHECK_API_KEY", "sk-secret\n")
    server.says(judged())
    assess()
    assert server.headers[0]["Authorization"] == "Bearer sk-secret"
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert stored
    assert b"sk-secret" not in stored


def test_a_redirect_is_not_followed(server, assess):
    with chat_server() as elsewhere:
        server.says(Raw(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
        with pytest.raises(InputError, match="--base-url"):
            assess()
        assert not elsewhere.bodies


@pytest.mark.parametrize(
    ("base_url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
        ("http://api.openai.com/v1", None),
        ("https://api.openai.com.example.org/v1", None),
        ("https://api.openai.com@example.org/v1", None),
        ("https://paired.example.org/v1/", "OPENAI_API_KEY"),
        (None, "OPENAI_API_KEY"),
    ],
)
def test_which_key_is_chosen(monkeypatch, base_url, variable):
    monkeypatch.setenv("OPENAI_API_KEY", "one")
    monkeypatch.setenv("DEEPSEEK_API_KEY", "two")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://paired.example.org/v1")
    assert Endpoint.of(Settings.load(model="m", base_url=base_url)).key_variable == variable


@pytest.mark.parametrize("base_url", [None, "localhost:11434", "ftp://example.org", "http://", "http://a:port"])
def test_there_is_no_default_server(connect, monkeypatch, base_url):
    monkeypatch.setenv("OPENAI_API_KEY", "one")
    with pytest.raises(InputError, match="--base-url"):
        connect(base_url=base_url)


def test_a_remote_model_is_known_as_one_without_its_password(connect):
    assert not connect()[0].remote
    chat, _ = connect(base_url="https://me:secret@example.org/v1/chat/completions?key=secret")
    assert (chat.remote, chat.identity) == (True, "stand-in at https://example.org/v1")


def test_ctrl_c_does_not_wait_for_a_stalled_server(server, tmp_path):
    asked = threading.Event()
    server.says(lambda _: asked.set() or Raw(stall=600))
    (tmp_path / "text.md").write_text("Owls hunt at night.")
    # A test run that was started in the background would hand on its deafness to the signal.
    program = "import signal as s, longcheck.cli as c; s.signal(s.SIGINT, s.default_int_handler); exit(c.main())"
    arguments = ["claims", tmp_path / "text.md", "--model", "stand-in", "--base-url", server.url]
    with subprocess.Popen([sys.executable, "-c", program, *arguments]) as process:
        try:
            assert asked.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()


def test_a_flagged_passage_fails_its_claim_alone(server, connect, reasoner_input):
    flagged = rejection(403, "The model requires moderation. Your input was flagged for violence")
    server.says(lambda body: flagged if "Banned" in str(body) else judged())
    failed, fine = LlmReasoner(*connect(), knowledge=False).assess([reasoner_input("Banned."), reasoner_input()])
    assert (failed.code, fine.confidence) == ("model_refused", 0.9)


def test_log_probabilities_that_are_forbidden_are_not_taken_for_a_bad_key(server, assess):
    forbidden = rejection(403, "You are not allowed to request logprobs from this model")
    server.says(lambda body: forbidden if "logprobs" in body else "True")
    with pytest.raises(InputError, match="use --confidence stated"):
        assess(confidence="probability")


@pytest.mark.parametrize(
    "complaint",
    ["Invalid value for 'top_logprobs': must be less than or equal to 5.", "Range of top_logprobs should be [0, 5]"],
)
def test_a_server_that_gives_five_log_probabilities_is_asked_for_five(server, assess, complaint):
    sure = one_word(**{"True": 0.9, "False": 0.1})
    server.says(lambda body: rejection(400, complaint) if body.get("top_logprobs", 0) > 5 else sure)
    assert assess(confidence="probability").confidence == pytest.approx(0.9)
    assert server.bodies[-1]["top_logprobs"] == 5


def test_thinking_that_shows_only_in_the_total_gets_room(server, assess):
    choice = {"message": {"content": '{"label": "tr'}, "finish_reason": "length"}
    cut_off = Raw({"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 5, "total_tokens": 270}})
    server.says(lambda body: cut_off if body["max_tokens"] < 1000 else judged())
    assert assess().confidence == 0.9


def test_an_escaped_apostrophe_does_not_spoil_a_reply(server, assess):
    server.says(judged(reason="It's so.").replace("'", "\\'"))
    assert assess().reason == "It's so."
