"""Each provider's protocol and failures, against a stand-in written from its documentation."""

import json
import signal
import subprocess
import threading

import pytest

from harness import PROGRAM, document
from postgres import free_port
from scripted_model import Raw, anthropic_reply, events, ollama_reply, openai_reply

KEY = "sk-test-0123456789"
KEYS = dict.fromkeys(
    ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"), KEY
)
AT_ONCE = {"retry-after-ms": "1"}
GOOD = "SELECT 'é' || COUNT(*) FROM employees"


@pytest.fixture
def ask(sqlite, model):
    def run(name, *replies):
        model.will_say(*replies)
        return document(
            "ask", "--db", sqlite.shop, *model.one_dialogue(name), "How many?", env=KEYS
        )

    return run


def fault(status, message, headers=AT_ONCE, **more):
    return Raw(status, {"error": {"message": message, **more}}, headers)


@pytest.mark.parametrize(
    "name", ["openai:m", "azure:m", "gemini:m", "anthropic:m", "ollama:m", "local"]
)
def test_streamed_reply_and_usage(ask, model, name):
    answer = ask(name, GOOD)
    assert answer["rows"] == [["é14"]]
    assert (answer["receipt"]["tokens"]["input"], answer["receipt"]["tokens"]["output"]) == (100, 7)
    assert model.requests[0].body["stream"] is True


def test_openai_request(ask, model):
    ask("openai:gpt-4.1", GOOD)
    request = model.requests[0]
    schema = request.body["response_format"]["json_schema"]
    assert (request.path, request.headers["authorization"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
    )
    assert (schema["strict"], schema["schema"]["additionalProperties"]) == (True, False)
    assert schema["schema"]["required"] == list(schema["schema"]["properties"])
    assert (request.body["temperature"], "max_tokens" in request.body, "tools" in request.body) == (
        0,
        False,
        False,
    )
    assert request.body["max_completion_tokens"] > 0
    assert "max" not in json.dumps(schema)
    ask("openai:gpt-6-astra", GOOD)
    assert "temperature" not in model.requests[0].body


def test_anthropic_request(ask, model):
    ask("anthropic:claude", GOOD)
    request = model.requests[0]
    assert (request.path, request.headers["x-api-key"], request.headers["anthropic-version"]) == (
        "/v1/messages",
        KEY,
        "2023-06-01",
    )
    assert request.body["output_config"]["format"]["type"] == "json_schema"
    assert request.body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert (request.body["max_tokens"] > 0, "temperature" in request.body) == (True, False)


def test_ollama_request(ask, model):
    ask("ollama:qwen3:4b", GOOD)
    request = model.requests[0]
    assert (request.path, request.body["model"], request.body["truncate"]) == (
        "/api/chat",
        "qwen3:4b",
        False,
    )
    assert (request.body["options"]["num_ctx"] >= 8192, request.body["options"]["temperature"]) == (
        True,
        0,
    )
    assert request.body["format"]["type"] == "object"
    ask("ollama:gpt-oss:120b-cloud", GOOD)
    assert "format" not in model.requests[0].body
    assert '"additionalProperties":false' in model.requests[0].text


def test_endpoint_that_does_not_stream(ask):
    whole = {"choices": [{"message": {"content": GOOD}, "finish_reason": "stop"}]}
    assert ask("openai:m", Raw(200, json.dumps(whole, indent=2)))["rows"] == [["é14"]]
    whole = {"content": [{"type": "text", "text": GOOD}], "stop_reason": "end_turn"}
    assert ask("anthropic:m", Raw(200, whole))["rows"] == [["é14"]]


def test_what_an_endpoint_refuses_is_left_out(ask, model):
    def fussy(request):
        refused = {
            "temperature",
            "response_format",
            "stream_options",
            "max_completion_tokens",
        } & set(request.body)
        return fault(400, f"Unsupported parameter: {min(refused)}") if refused else GOOD

    assert ask("openai:m", fussy)["rows"] == [["é14"]]
    assert "max_tokens" in model.requests[-1].body
    assert '"additionalProperties":false' in model.requests[-1].text


@pytest.mark.parametrize(
    "first",
    [
        fault(429, "Slow down"),
        fault(529, "Overloaded", type="overloaded_error"),
        Raw(502, "<html>Bad gateway</html>", {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
        events(
            {"choices": [{"delta": {"content": "SELECT 1"}}]}, {"error": {"message": "Lost it"}}
        ),
        events({"choices": [{"delta": {"content": "SELECT 1"}}]}),
    ],
)
def test_passing_faults_are_retried(ask, first):
    assert ask("openai:m", first, GOOD)["rows"] == [["é14"]]


@pytest.mark.parametrize(
    ("name", "reply", "code", "requests"),
    [
        ("openai:m", fault(401, f"Incorrect API key provided: {KEY}"), "model_auth", 1),
        ("gemini:m", Raw(400, [{"error": {"message": "API key not valid."}}]), "model_auth", 1),
        ("openai:m", fault(429, "No funds", type="insufficient_quota"), "model_quota", 1),
        ("openai:m", fault(429, "No funds", code="project_spend_limit_exceeded"), "model_quota", 1),
        ("openai:m", fault(429, "Slow down"), "model_rate_limit", 4),
        ("openai:m", fault(429, "Slow down", {"Retry-After": "3600"}), "model_rate_limit", 1),
        ("openai:m", fault(500, "Oops"), "model_unavailable", 4),
        ("ollama:m", Raw(404, {"error": "model 'm' not found"}), "model_not_found", 1),
        ("openai:m", fault(400, "Too long", code="context_length_exceeded"), "model_context", 1),
        ("local", fault(400, "Too long", type="exceed_context_size_error"), "model_context", 1),
        ("openai:m", fault(400, "Bad temperature, always"), "model_request", 2),
        ("openai:m", openai_reply("SELECT 1", "length"), "model_truncated", 1),
        ("anthropic:m", anthropic_reply("SELECT 1", "max_tokens"), "model_truncated", 1),
        ("ollama:m", ollama_reply("SELECT 1", "length"), "model_truncated", 1),
        (
            "anthropic:m",
            anthropic_reply("SELECT 1", "model_context_window_exceeded"),
            "model_context",
            1,
        ),
        ("anthropic:m", anthropic_reply("", "refusal"), "model_refusal", 1),
        ("openai:m", openai_reply("", "content_filter"), "model_refusal", 1),
        (
            "openai:m",
            events({"choices": [{"delta": {"refusal": "No."}, "finish_reason": "stop"}]}),
            "model_refusal",
            1,
        ),
        (
            "openai:m",
            Raw(200, "<html>A login page</html>", {"Content-Type": "text/html"}),
            "model_reply",
            1,
        ),
    ],
)
def test_each_failure_is_named(ask, model, name, reply, code, requests):
    answer = ask(name, reply)
    assert (answer["status"], answer["error"]["code"], answer["rows"], answer["exit"]) == (
        "failed",
        code,
        [],
        1,
    )
    assert len(model.requests) == requests
    assert answer["error"]["hint"]
    assert KEY not in json.dumps(answer)


def test_unreachable_endpoint(sqlite):
    url = f"http://user:hunter2@127.0.0.1:{free_port()}/v1"
    answer = document(
        "ask", "--db", sqlite.shop, "--model", "openai:m", "--base-url", url, "How many?"
    )
    assert answer["error"]["code"] == "model_unavailable"
    assert "hunter2" not in json.dumps(answer)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("openai:m", "OPENAI_API_KEY"),
        ("azure:m", "--base-url"),
        ("antropic:m", "anthropic"),
        ("ollama", "ollama:NAME"),
        ("local:nothing.gguf", "GGUF"),
    ],
)
def test_model_that_is_not_set_up(sqlite, name, cause):
    answer = document("ask", "--db", sqlite.shop, "--model", name, "How many?")
    assert (answer["exit"], cause in answer["error"]["hint"]) == (3, True)


def test_interrupt_ends_a_stalled_call(sqlite, model):
    asked, finished = threading.Event(), threading.Event()

    def stall(_):
        asked.set()
        finished.wait(30)
        return GOOD

    model.will_say(stall)
    command = [
        PROGRAM,
        "ask",
        "--db",
        sqlite.shop,
        *model.one_dialogue(),
        "--format=json",
        "How many?",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert asked.wait(20)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=10)[0])
    finished.set()
    assert answer["error"]["code"] == "cancelled"
