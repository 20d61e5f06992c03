"""A model server that says what it is told to, in each provider's documented protocol."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ONE_DIALOGUE = ["--single-path", "--no-summary"]


@dataclass
class Raw:
    """A response that is sent just as it is given."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def events(*payloads):
    lines = (p if isinstance(p, str) else json.dumps(p) for p in payloads)
    body = "".join(f"data: {line}\r\n\r\n" for line in lines)
    return Raw(200, body, {"Content-Type": "text/event-stream"})


def pieces(text):
    return [text[start : start + 40] for start in range(0, len(text), 40)]


def openai_reply(text, finish="stop"):
    usage = {
        "prompt_tokens": 100,
        "completion_tokens": 7,
        "prompt_tokens_details": {"cached_tokens": 60},
    }
    return events(
        *(
            {"choices": [{"delta": {"content": piece}, "finish_reason": None}], "usage": None}
            for piece in pieces(text)
        ),
        {"choices": [{"delta": {}, "finish_reason": finish}]},
        {"choices": [], "usage": usage},
        "[DONE]",
    )


def anthropic_reply(text, finish="end_turn"):
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 30,
        "cache_read_input_tokens": 60,
        "output_tokens": 1,
    }
    return events(
        {"type": "message_start", "message": {"content": [], "usage": usage}},
        {
            "type": "content_block_delta",
            "index": 0,
            "delta": {"type": "thinking_delta", "thinking": "SELECT 0"},
        },
        {"type": "ping"},
        *(
            {
                "type": "content_block_delta",
                "index": 1,
                "delta": {"type": "text_delta", "text": piece},
            }
            for piece in pieces(text)
        ),
        {"type": "message_delta", "delta": {"stop_reason": finish}, "usage": {"output_tokens": 7}},
        {"type": "message_stop"},
    )


def ollama_reply(text, finish="stop"):
    lines = [{"message": {"content": piece}, "done": False} for piece in pieces(text)]
    lines.append({"done": True, "done_reason": finish, "prompt_eval_count": 100, "eval_count": 7})
    return Raw(200, "\n".join(map(json.dumps, lines)), {"Content-Type": "application/x-ndjson"})


PROTOCOLS = {"completions": openai_reply, "messages": anthropic_reply, "chat": ollama_reply}


def embeddings_reply(vectors):
    """Backwards, since only "index" says which text a vector is for."""
    data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
    return Raw(200, {"object": "list", "data": data[::-1]})


def act(action, sql="", *notes):
    return json.dumps({"action": action, "sql": sql, "notes": notes})


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        """Everything that the model was told."""
        system = [block["text"] for block in self.body.get("system", [])]
        return "\n".join(system + [message["content"] for message in self.body["messages"]])

    @property
    def last_message(self):
        return self.body["messages"][-1]["content"]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        reply = self.server.reply_to(request)
        if isinstance(reply, str):
            reply = PROTOCOLS[self.path.rsplit("/")[-1]](reply)
        payload = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": len(payload)}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


class LoopbackServer(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose in several tests."""


class ScriptedModel(LoopbackServer):
    """Gives its replies in order, then the last again. A reply is text, a Raw, or a function of
    the request that returns one of those."""

    def __init__(self):
        self.replies = []
        self.requests = []
        self.lock = threading.Lock()
        super().__init__(Handler)

    def will_say(self, *replies):
        self.replies = list(replies)
        self.requests = []

    def reply_to(self, request):
        with self.lock:
            self.requests.append(request)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(request) if callable(reply) else reply

    def options(self, model="openai:scripted"):
        return ["--model", model, "--base-url", f"{self.url}/v1"]

    def one_dialogue(self, model="openai:scripted"):
        """The options under which replies can be scripted in order."""
        return [*self.options(model), *ONE_DIALOGUE]
