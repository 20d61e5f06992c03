"""querent chat, over a pipe and on a pseudo-terminal."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import stat
import struct
import subprocess
import termios
import threading
from pathlib import Path

import pytest

from harness import BUILD, PROGRAM, SHOP_POLICY, querent
from learning import listed

BY_CHANNEL = "SELECT channel, COUNT(*) AS n FROM orders GROUP BY channel"
PROMPT = "querent> "


class Terminal:
    """A chat on a terminal of its own, in a locale that knows only ASCII."""

    def __init__(self, *arguments):
        self.keyboard, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 200, 0, 0))
        self.process = subprocess.Popen(
            [PROGRAM, "chat", *arguments],
            stdin=device,
            stdout=device,
            stderr=device,
            env=os.environ | {"TERM": "xterm", "NO_COLOR": "1", "LC_ALL": "C"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(device)
        self.greeting = self.press("")

    def press(self, keys, until="\n" + PROMPT):
        os.write(self.keyboard, keys.encode())
        seen = self.raw = b""
        while until.encode() not in seen:
            assert select.select([self.keyboard], [], [], 20)[0], seen
            self.raw += os.read(self.keyboard, 65536)
            seen = re.sub(rb"\x1b\[\?2004[hl]", b"", self.raw)
        return seen.decode()

    def leave(self):
        os.write(self.keyboard, b"\x04")
        return self.process.wait(20)


@pytest.fixture
def options(sqlite, model):
    return ["--db", sqlite.shop, *SHOP_POLICY, *model.one_dialogue()]


@pytest.fixture
def terminal(options):
    opened = []

    def start(*arguments):
        opened.append(Terminal(*(arguments or options)))
        return opened[-1]

    yield start
    for chat in opened:
        chat.process.kill()
        chat.process.wait()
        os.close(chat.keyboard)


def documents(options, *lines):
    run = querent("chat", *options, "--format", "json", stdin="\n".join(lines))
    return [json.loads(line) for line in run.out.splitlines()], run


def test_chart_and_export_do_not_call_the_model(options, model):
    model.will_say(BY_CHANNEL)
    lines = "\ufeffHow busy is each?\r\n\n/sql\n/chart\n/chart pie c.svg\n/export 'all rows.csv'\n"
    run = querent("chat", *options, "--max-rows", "3", stdin=lines)
    assert (run.status, len(model.requests), PROMPT in run.out + run.err) == (0, 1, False)
    assert run.out.count("GROUP BY") == 2
    assert "█" in run.out
    assert "<svg" in Path("c.svg").read_text()
    assert len(Path("all rows.csv").read_text().splitlines()) == 4
    assert not list(Path().rglob("chat_history"))


def test_conversations(options, model):
    model.will_say(BY_CHANNEL)
    (first, second, new, third), run = documents(options, "Alpha?", "Beta?", "/new", "Gamma?")
    assert third["conversation"] in new["message"]
    assert first["conversation"] == second["conversation"] != third["conversation"]
    assert f"--conversation {third['conversation']}" in run.err
    (resumed,), _ = documents([*options, "--conversation", first["conversation"]], "Delta?")
    assert resumed["conversation"] == first["conversation"]


def test_correct(options, model):
    model.will_say("SELECT COUNT(*) FROM products")
    lines = ["How many?", "/correct SELECT COUNT(*) FROM orders", "/new", "How many?"]
    replies, run = documents(options, *lines)
    assert (run.status, replies[-1]["route"], len(model.requests)) == (0, "approved", 1)


def test_correct_refuses_a_follow_up_that_was_not_restated(options, model):
    model.will_say(BY_CHANNEL)
    given = "/correct With us, how many? => SELECT '=>' AS arrow"
    lines = ["Alpha?", "Beta?", "/correct SELECT 1", given, "/help"]
    (*_, refused, stored, helped), _ = documents(options, *lines)
    assert "QUESTION => SQL" in refused["error"]["hint"]
    assert '"With us, how many?"' in stored["message"]
    assert "/export FILE" in helped["message"]
    assert [item["question"] for item in listed(*options[:2])] == ["With us, how many?"]


@pytest.mark.parametrize(("first", "saved"), [("SELECT nothing", ["Slow?"]), (BY_CHANNEL, [])])
def test_correct_after_ctrl_c_never_takes_the_question_before(
    terminal, options, model, first, saved
):
    asked, released = threading.Event(), threading.Event()
    model.will_say(first)
    chat = terminal()
    chat.press("Alpha?\r")
    model.will_say(lambda _: asked.set() or (released.wait(20) and BY_CHANNEL))
    chat.press("Slow?\r", until="Slow?")
    assert asked.wait(20)
    chat.press("\x03")
    released.set()
    assert ('"Slow?"' if saved else "QUESTION => SQL") in chat.press("/correct SELECT 1\r")
    assert [item["question"] for item in listed(*options[:2])] == saved


def test_a_paste_is_taken_whole(terminal):
    chat = terminal()
    assert b"\x1b[?2004h" in chat.raw
    pasted = "/sql\rSELECT COUNT(*) || 'é' -- all\r\tFROM (SELECT 1 UNION SELECT 2) t\r"
    assert "2é" in chat.press(f"\x1b[200~{pasted}\x1b[201~\r")
    assert b"\x1b[?2004l" in chat.raw
    assert chat.leave() == 0
    assert "2é" in terminal().press("\x1b[A\r")


def test_clarification_is_chosen_by_number(sqlite, model):
    options = ["--db", sqlite.shop, *model.options(), "--no-summary"]
    model.will_say("SELECT COUNT(*) FROM orders", "SELECT COUNT(*) FROM products")
    (offer, refusal, answer), _ = documents(options, "How many?", "7", "2")
    assert (offer["status"], refusal["error"]["code"]) == ("clarify", "usage")
    assert (answer["status"], answer["sql"]) == ("answered", offer["choices"][1]["sql"])


def test_mistakes_do_not_end_it(options):
    lines = b"/sq\n/export\n/chart\n/correct SELECT 1\n\xff\n/sql SELECT 41 + 1\n/quit\n/help\n"
    run = querent("chat", *options, stdin=lines)
    for words in ("Did you mean /sql", "takes FILE", "no result", "no question", "not UTF-8"):
        assert words in run.err
    assert (run.status, "42" in run.out, "/describe" in run.out) == (2, True, False)


@pytest.mark.parametrize("command", [["chat"], ["sql", "SELECT 1"]])
def test_option_is_named_as_typed(options, command):
    run = querent(*command, *options[:2], "--max-rows", "0")
    assert (run.status, "error: --max-rows must be" in run.err) == (2, True)


def test_editing_and_history(terminal):
    chat = terminal()
    assert "8 tables" in chat.greeting
    keys = "/sql SELECT 'é東京' || 'x' AS v" + "\x1b[D" * 14 + "\x7f" + "\x05w\r"
    assert re.search(r"\nvw\s+─+\s+é京x", chat.press(keys))
    assert chat.leave() == 0
    (history,) = Path().rglob("chat_history")
    assert stat.S_IMODE(history.stat().st_mode) == 0o600
    assert "\né京x" in terminal().press("\x1b[A\r")


def test_completion(terminal):
    chat = terminal()
    assert "marketplace" in chat.press("/sq\t SELECT DISTINCT o.chan\t FROM orders o\r")
    listed = chat.press("customers.\t", until=PROMPT + "customers.")
    assert "customers.tier" in listed
    assert "email" not in listed
    chat.press("\x03", until="^C\r\n" + PROMPT)
    listed = chat.press("\t", until=PROMPT)
    assert "order_items" in listed
    assert not re.search("salaries|annual_pay|phone", listed)


def test_ctrl_c_cancels_the_line_or_the_turn(terminal, model):
    asked, released = threading.Event(), threading.Event()
    model.will_say(lambda _: asked.set() or (released.wait(20) and BY_CHANNEL))
    chat = terminal()
    for _ in range(2):
        chat.press("never mind", until="mind")
        chat.press("\x03")
    assert model.requests == []
    chat.press("Slow?\r", until="Slow?")
    assert asked.wait(20)
    assert "cancelled" in chat.press("\x03")
    released.set()
    assert "marketplace" in chat.press("Again?\r")
    assert chat.leave() == 0


def test_sigterm_restores_the_terminal(terminal):
    chat = terminal()
    chat.press("half", until="half")
    chat.process.send_signal(signal.SIGTERM)
    chat.process.wait(20)
    assert termios.tcgetattr(chat.keyboard)[3] & termios.ICANON


@pytest.mark.skipif(
    BUILD.name == "sanitize" or not Path("/proc").exists(), reason="needs a plain Linux build"
)
def test_memory_does_not_grow(terminal, model):
    model.will_say("SELECT id, status, channel FROM orders ORDER BY id LIMIT 100")
    chat = terminal()

    def kilobytes_after(turns):
        for turn in range(turns):
            assert "100 rows" in chat.press(f"List them, take {turn}\r")
        status = Path(f"/proc/{chat.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s+(\d+)", status)[1])

    warm = kilobytes_after(30)
    assert kilobytes_after(150) - warm < 1024
