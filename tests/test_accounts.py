"""Users, passwords, tokens and grants, on the command line and through REST."""

import hashlib
import os
import pty
import signal
import subprocess
import termios
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from harness import PROGRAM, document, querent
from learning import State

PASSWORD = "correct horse"
OTHER_PASSWORD = "battery staple"


def user(*arguments, **options):
    return document("user", *arguments, **options)


def add(name, *options, password=PASSWORD):
    report = user("add", name, *options, stdin=password + "\n")
    assert report["exit"] == 0, report["error"]
    return report


def code_of(report):
    return report["error"] and report["error"]["code"]


def roles():
    return {item["username"]: item["role"] for item in user("list")["items"]}


def lifetime(token):
    start, end = (datetime.fromisoformat(token[key]) for key in ("created_at", "expires_at"))
    return end - start


def is_about(length, **expected):
    return abs(length - timedelta(**expected)) < timedelta(seconds=30)


def test_users_are_added_changed_and_removed(state):
    assert roles() == {}
    assert not state.exists()
    assert "querent user grant reader DATABASE" in add("Reader")["message"]
    add("admin", "--admin")
    assert add("analyst", "--grant", "b", "--grant", "a", "--grant", "b")["grants"] == ["a", "b"]
    assert roles() == {"admin": "admin", "analyst": "user", "reader": "user"}
    assert code_of(user("add", "READER", "--grant", "*", stdin=PASSWORD)) == "conflict"

    assert user("grant", "READER", "shop")["grants"] == ["shop"]
    assert user("ungrant", "analyst", "a")["grants"] == ["b"]
    assert user("role", "analyst", "admin")["role"] == "admin"
    assert code_of(user("role", "analyst", "owner")) == "usage"

    for name in ("admin", "analyst"):  # the machine's owner may remove even the last admin
        assert user("remove", name)["exit"] == 0
    assert roles() == {"reader": "user"}
    assert state.rows("SELECT database_name FROM grants") == [("shop",)]
    assert code_of(user("remove", "analyst")) == "not_found"


def test_taking_back_a_grant_that_was_not_given_is_an_error():
    add("analyst", "--grant", "*")
    error = user("ungrant", "analyst", "shop")["error"]
    assert (error["code"], error["hint"]) == ("not_found", "Their grants are: *")


def test_grant_that_matches_no_connection_is_remarked_on():
    Path("querent.yaml").write_text("connections:\n  shop: {url: shop.db}\n")
    assert add("analyst", "--grant", "shop")["message"] == "User analyst may use shop."
    assert "no connection called shpo" in user("grant", "analyst", "shpo")["message"]


def test_tokens_are_printed_once_and_stored_as_digests(state):
    add("analyst")
    printed = querent("user", "token", "analyst").out.removesuffix("\n")
    made = user("token", "analyst", "--label", "laptop", "--days", "30")
    assert is_about(lifetime(made), days=30)
    assert set(state.rows("SELECT digest FROM tokens")) == {
        (hashlib.sha256(secret.encode()).hexdigest(),) for secret in (printed, made["token"])
    }
    [(stored,)] = state.rows("SELECT password_hash FROM users")
    assert stored.startswith("$argon2id$v=19$m=65536,t=2,")

    listed = user("tokens", "analyst")
    assert {item["label"] for item in listed["items"]} == {None, "laptop"}
    assert "qrt_" not in str(listed)
    assert "qrt_" not in str(user("revoke", "analyst", printed))
    assert user("revoke", "analyst", made["id"])["exit"] == 0
    assert [item["expires_at"] for item in user("tokens", "analyst")["items"]] == [None]
    assert code_of(user("token", "analyst", "--days", str(2**62))) == "usage"


@pytest.mark.parametrize("name", ["", "a b", "a/b", "..", "é", "a\x1b[2J", "a%41", "a" * 65])
def test_unsafe_names_are_refused(name):
    assert code_of(user("add", name, stdin=PASSWORD)) == "usage"
    assert roles() == {}


@pytest.mark.parametrize(
    ("piped", "complaint"),
    [
        (b"", "no password"),
        (b"\ncorrect horse\n", "no password"),
        ("é".encode() * 7, "from 8 to 256"),
        (b"x" * 257, "from 8 to 256"),
        (b"x" * 100_000, "too long"),
        (b"A.Analyst", "the user's name"),
        (b"correct \xff horse", "not UTF-8"),
        (b"correct horse\0 and more", "not UTF-8"),
    ],
    ids=lambda value: str(value[:16]),
)
def test_bad_passwords_are_refused(piped, complaint):
    error = user("add", "a.analyst", stdin=piped)["error"]
    assert error["code"] == "usage"
    assert complaint in error["message"]


@pytest.mark.parametrize("words", [[PASSWORD], ["--password", PASSWORD], ["--password=horse"]])
def test_password_is_never_an_argument(words):
    run = querent("user", "add", "analyst", *words, stdin=PASSWORD)
    assert run.status == 2
    assert "horse" not in run.out + run.err


class Keyboard:
    def __init__(self, screen, process):
        self.screen, self.process, self.shown = screen, process, b""

    def wait_for(self, text):
        while text not in self.shown:
            self.shown += os.read(self.screen, 4096)

    def answer(self, prompt, text):
        self.wait_for(prompt)
        os.write(self.screen, text.encode() + b"\n")


@contextmanager
def at_terminal(*arguments):
    screen, device = pty.openpty()
    process = subprocess.Popen([PROGRAM, *arguments], stdin=device, stdout=device, stderr=device)
    try:
        yield Keyboard(screen, process)
        assert termios.tcgetattr(device)[3] & termios.ECHO
    finally:
        process.kill()
        process.wait()
        os.close(screen)
        os.close(device)


@pytest.mark.parametrize(
    ("again", "outcome", "status"),
    [(PASSWORD, b"User analyst", 0), (OTHER_PASSWORD, b"not the same", 2)],
)
def test_terminal_asks_twice_without_echo(again, outcome, status):
    with at_terminal("user", "add", "analyst") as keyboard:
        keyboard.answer(b"Password: ", PASSWORD)
        keyboard.answer(b"Password again: ", again)
        assert keyboard.process.wait(20) == status
        keyboard.wait_for(outcome)
        assert PASSWORD.encode() not in keyboard.shown
    assert bool(roles()) == (status == 0)


def test_ctrl_c_at_the_prompt_restores_the_echo():
    with at_terminal("user", "add", "analyst") as keyboard:
        keyboard.wait_for(b"Password: ")
        keyboard.process.send_signal(signal.SIGINT)
        assert keyboard.process.wait(20) == 1
        keyboard.wait_for(b"cancelled")


@pytest.mark.parametrize(("words", "status"), [(["--help"], 0), ([], 2), (["a", "--bad"], 2)])
def test_nothing_is_asked_for_a_command_that_will_not_run(words, status):
    with at_terminal("user", "add", *words) as keyboard:
        assert keyboard.process.wait(20) == status
