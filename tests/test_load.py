"""Many callers at once. Under ThreadSanitizer these are what look for data races."""

import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from explaining import says, wants_summary
from harness import SHOP, SHOP_POLICY, read_lines
from serving import ENDLESS, Server, add_user, response_of

pytestmark = pytest.mark.concurrent

STREAMS = 200
UP_TO = "SELECT channel, COUNT(*) AS n FROM orders WHERE id <= {} GROUP BY channel ORDER BY channel"


def question(number):
    return f"Which way did the first {number} come in?"


def reply_by_number(request):
    if wants_summary(request):
        return says()
    return UP_TO.format(re.findall(r"did the first (\d+) come", request.text)[-1])


def true_rows(engine, number):
    return [list(row) for row in engine.rows(engine.shop, UP_TO.format(number))]


def rows_in(stream):
    events = dict(stream.events)
    assert (stream.status, stream.events[-1][0], events.get("error")) == (200, "done", None)
    assert events["result"]["rows"] == events["done"]["answer"]["rows"]
    return events["result"]["rows"]


@pytest.fixture
def model(model):
    model.socket.listen(4 * STREAMS)
    return model


@pytest.mark.parametrize("workers", [STREAMS, 32], ids=["all at once", "most in the queue"])
def test_streams_wait_on_a_slow_model_and_all_finish(engine, model, workers):
    waiting = threading.Semaphore(0)
    may_answer = threading.Event()

    def reply_slowly(request):
        waiting.release()
        may_answer.wait()
        return reply_by_number(request)

    model.will_say(reply_slowly)
    numbers = range(1, STREAMS + 1)
    with Server("--db", engine.shop, *model.options(), "--workers", workers) as server:
        streams = [server.send("POST", "chat/stream", {"question": question(n)}) for n in numbers]
        try:
            assert all(waiting.acquire(timeout=60) for _ in range(2 * workers))  # two paths each
            assert server.get("/health").status == 200
        finally:
            may_answer.set()
        with ThreadPoolExecutor(8) as pool:
            responses = [pool.submit(response_of, stream) for stream in streams]
            while not all(response.done() for response in responses):
                assert server.get("/health").status == 200
                time.sleep(0.02)
    for number, response in zip(numbers, responses, strict=True):
        assert rows_in(response.result()) == true_rows(engine, number)


class Visitor:
    """Does a little of everything, and checks what comes back."""

    def __init__(self, server, engine, number, token):
        self.server = server
        self.number = number
        self.token = token
        self.rows = true_rows(engine, number)

    def tool(self, name, **arguments):
        return self.server.tool(name, self.token, **arguments)

    def streams(self):
        body = {"question": question(self.number)}
        stream = self.server.post("chat/stream", body, token=self.token)
        assert rows_in(stream) == self.rows
        session = stream.events[-1][1]["answer"]["session_id"]
        assert len(self.tool("get_session", session_id=session)["structuredContent"]["turns"]) == 1

    def draws(self):
        result = self.tool("run_sql", sql=UP_TO.format(self.number), chart_kind="bar")
        assert result["structuredContent"]["rows"] == self.rows
        assert result["content"][1]["type"] == "image"

    def falls_into_a_trap(self):
        trap = read_lines(SHOP / "traps.jsonl")[self.number % 3]
        answer = self.tool("run_sql", sql=trap["wrong_sql"])["structuredContent"]
        assert trap["check"] in [finding["check"] for finding in answer["findings"]]

    def uses_the_glossary(self):
        for words in ("revenue by month in Spain", "Why did revenue change last month?"):
            assert self.tool("analyze", question=words)["structuredContent"]["grade"] == "verified"

    def explores(self):
        assert "refunds" in json.dumps(self.tool("describe_database", search="money returned"))

    def corrects(self):
        words = f"Tally {self.number}, please"
        body = {"original_question": words, "correct_sql": UP_TO.format(self.number)}
        assert self.server.post("feedback", body).status == 200
        assert self.server.post("ask", {"question": words}).json["rows"] == self.rows

    def hangs_up(self):
        connection = self.server.send("POST", "sql", {"sql": ENDLESS}, token=self.token)
        time.sleep(self.number % 5 / 100)
        connection.close()

    def looks_on(self):
        for path in ("/metrics", "/openapi.json", "audit", "conversations", "databases"):
            assert self.server.get(path).status == 200

    ERRANDS = (
        streams,
        draws,
        falls_into_a_trap,
        uses_the_glossary,
        explores,
        corrects,
        hangs_up,
        looks_on,
    )


def test_every_kind_of_work_at_once_from_a_cold_start(engine, model, cluster):
    """Each errand is begun by several together, so that they meet where a cache is first filled."""
    if engine.name == "postgres":
        Path("querent.yaml").write_text(f"state: {json.dumps(cluster.create('SELECT 1'))}\n")
    model.will_say(reply_by_number)
    tokens = [add_user(name, "--grant", "*") for name in ("analyst", "manager")]
    with (
        Server("--db", engine.shop, *SHOP_POLICY, *model.options()) as server,
        ThreadPoolExecutor(32) as pool,
    ):
        visitors = [Visitor(server, engine, 20 + n, tokens[n % 2]) for n in range(12)]
        visits = [
            pool.submit(errand, visitor)
            for start in range(0, len(visitors), 4)
            for errand in Visitor.ERRANDS
            for visitor in visitors[start : start + 4]
        ]
        for visit in visits:
            visit.result()
