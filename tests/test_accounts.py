"""Users, passwords, tokens and grants, on the command line and through REST."""

import hashlib
import http.client
import json
import os
import pty
import re
import signal
import statistics
import subprocess
import sys
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from harness import PROGRAM, ROOT, document, make_sqlite, querent
from serving import PASSWORD, Server, add_user, response_of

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
    assert "no database called shpo" in user("grant", "analyst", "shpo")["message"]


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


def serve(**options):
    return Server("--db", make_sqlite("shop.db", "CREATE TABLE IF NOT EXISTS t (n)"), **options)


@pytest.fixture
def server(state):
    with serve() as running:
        yield running


def shaped(response, schema):
    """The reply's members, which must be exactly those that the schema describes."""
    assert response.status == 200, response.text
    members = {key: value for key, value in response.json.items() if key not in ("status", "error")}
    described = json.loads((ROOT / f"src/api/schemas/{schema}.json").read_text())
    assert set(described["required"]) <= set(members) <= set(described["properties"])
    return members


def login(server, name, password=PASSWORD, source="127.0.0.1"):
    if source != "127.0.0.1" and sys.platform != "linux":
        pytest.skip("there is only one loopback address")
    connection = http.client.HTTPConnection("127.0.0.1", server.port, source_address=(source, 0))
    body = json.dumps({"username": name, "password": password})
    connection.request("POST", "/api/v1/auth/login", body, {"Content-Type": "application/json"})
    return response_of(connection)


def signed_in(server, name, password=PASSWORD):
    return shaped(login(server, name, password), "sign_in")["access_token"]


def works(server, token):
    status = server.get("auth/me", token=token).status
    assert status in (200, 401)
    return status == 200


def statuses_at_once(action, values):
    with ThreadPoolExecutor(len(values)) as pool:
        return sorted(response.status for response in pool.map(action, values))


def setup_token(server):
    found = re.search(r"qrt_\w+", server.banner)
    return found and found[0]


def set_up(server, token, name="admin", password=PASSWORD):
    body = {"token": token, "username": name, "password": password}
    return server.post("auth/setup", body, token=None)


def test_setup_link_makes_one_admin_even_in_a_race(state):
    with serve(admin=False) as server:
        token = setup_token(server)
        assert token not in str(state.rows("SELECT * FROM setup_tokens"))
        assert not works(server, token)
        assert set_up(server, "").status == set_up(server, token[:-1]).status == 401
        assert set_up(server, token, password="short").status == 400
        first, *others = statuses_at_once(lambda n: set_up(server, token, f"admin{n}"), range(6))
        assert first == 200
        assert set(others) <= {401, 409}
        assert list(roles().values()) == ["admin"]
    with serve(admin=False) as server:
        assert setup_token(server) is None


def test_setup_link_ends_with_time_a_restart_or_an_admin(state):
    add("analyst")
    with serve(admin=False) as server:
        earlier = setup_token(server)
    with serve(admin=False) as server:
        token = setup_token(server)
        assert set_up(server, earlier).status == 401
        assert set_up(server, token, "analyst").status == 409
        state.rows("UPDATE setup_tokens SET expires_at = expires_at - 3600")
        assert set_up(server, token).status == 401
    with serve(admin=False) as server:
        user("role", "analyst", "admin")
        user("remove", "analyst")
        assert set_up(server, setup_token(server)).status == 401
    with serve(admin=False) as server:
        reply = shaped(set_up(server, setup_token(server)), "sign_in")
        assert server.get("users", token=reply["access_token"]).status == 200


def test_sign_in_lasts_until_logout_or_expiry(server, state):
    reply = shaped(login(server, "ADMIN"), "sign_in")
    first, second = reply["access_token"], signed_in(server, "admin")
    assert is_about(datetime.fromisoformat(reply["expires_at"]) - datetime.now(UTC), days=7)
    assert shaped(server.get("auth/me", token=first), "user") == reply["user"]
    shaped(server.post("auth/logout", token=first), "message")
    assert (works(server, first), works(server, second)) == (False, True)

    state.rows("UPDATE tokens SET expires_at = expires_at - 7 * 86400")
    assert (works(server, second), works(server, server.token)) == (False, True)
    assert len(server.get("auth/tokens").json["items"]) == 1
    signed_in(server, "admin")
    assert state.rows("SELECT count(*) FROM tokens") == [(2,)]
    assert not any(secret in server.err for secret in (PASSWORD, first, server.token))


def test_password_is_the_same_however_it_was_typed():
    add("analyst", password="\ufeff caf\u00e9 au lait \r")
    with serve() as server:
        assert login(server, "analyst", " cafe\u0301 au lait ").status == 200
        assert login(server, "analyst", "caf\u00e9 au lait").status == 401


def test_unknown_name_reads_like_a_wrong_password_and_takes_as_long():
    replies, seconds = set(), {"admin": [], "nobody": [], "no/body": []}
    with serve() as server:
        for _ in range(5):
            for name, times in seconds.items():
                start = time.monotonic()
                response = login(server, name, OTHER_PASSWORD)
                times.append(time.monotonic() - start)
                replies.add((response.status, response.text))
        assert {login(server, name).status for name in seconds} == {429}
        for size in (0, 1_000_000):
            assert login(server, "x" * size, "\u0301\u0323" * (size // 8)).status == 401
    assert [status for status, _ in replies] == [401]
    medians = [statistics.median(times) for times in seconds.values()]
    assert max(medians) < 3 * min(medians)


def test_parallel_guesses_cannot_slip_past_the_limit(server, state):
    names = ["admin", "Admin"] * 8
    guesses = statuses_at_once(lambda name: login(server, name, OTHER_PASSWORD), names)
    assert guesses == [401] * 5 + [429] * 11
    counted = sorted(state.rows("SELECT * FROM password_attempts"))
    refused = login(server, "admin")
    assert refused.status == 429
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert sorted(state.rows("SELECT * FROM password_attempts")) == counted
    assert works(server, server.token)
    assert login(server, "admin", source="127.0.0.2").status == 200

    state.rows("UPDATE password_attempts SET expires_at = expires_at - 300")
    assert login(server, "admin").status == 200
    assert state.rows("SELECT * FROM password_attempts") == []


def test_one_address_cannot_try_many_names(server):
    guesses = statuses_at_once(lambda n: login(server, f"name{n}"), range(33))
    assert guesses == [401] * 30 + [429] * 3
    assert login(server, "admin", source="127.0.0.2").status == 200


def test_many_addresses_are_throttled_but_cannot_lock_the_user_out(server):
    signed_in(server, "admin")
    guesses = statuses_at_once(
        lambda n: login(server, "admin", OTHER_PASSWORD, f"127.0.0.{n}"), range(2, 25)
    )
    assert guesses == [401] * 20 + [429] * 3
    assert login(server, "admin").status == 200


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_flood_of_sign_ins_takes_bounded_memory():
    def peak_mebibytes():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    with serve() as server:
        signed_in(server, "admin")
        with_one_hash = peak_mebibytes()
        flood = statuses_at_once(
            lambda n: login(server, f"name{n}", source=f"127.0.0.{n}"), range(2, 50)
        )
        assert set(flood) <= {401, 429}
        assert peak_mebibytes() - with_one_hash < 4 * 64
        assert login(server, "admin").status == 200


def change_password(server, token, current, new=OTHER_PASSWORD):
    body = {"current_password": current, "new_password": new}
    return server.request("PUT", "auth/password", body, token=token)


def test_new_password_ends_the_other_sign_ins(server):
    api = add_user("analyst")
    here, elsewhere, admins = (signed_in(server, name) for name in ("analyst", "analyst", "admin"))
    assert change_password(server, here, PASSWORD, "short").status == 400
    shaped(change_password(server, here, PASSWORD), "message")
    assert [works(server, token) for token in (here, elsewhere, api)] == [True, False, True]
    assert login(server, "analyst").status == 401

    shaped(server.request("PUT", "users/analyst/password", {"password": PASSWORD}), "message")
    assert not works(server, here)
    here = signed_in(server, "analyst")
    assert user("passwd", "analyst", stdin=OTHER_PASSWORD)["exit"] == 0
    assert (works(server, here), works(server, admins)) == (False, True)
    assert login(server, "analyst", OTHER_PASSWORD).status == 200


def test_a_token_does_not_allow_guessing_at_the_password():
    with serve() as server:
        guesses = [change_password(server, server.token, f"guess {n}").status for n in range(6)]
        assert guesses == [403] * 5 + [429]


def test_tokens_are_their_owners_and_the_admins_to_revoke(server):
    analyst, reader = add_user("analyst"), add_user("reader")
    body = {"label": "<b>laptop</b>", "expires_in_days": 2}
    made = shaped(server.post("auth/tokens", body, token=analyst), "new_token")
    child = server.post("auth/tokens", {}, token=made["token"]).json
    assert child["expires_at"] == made["expires_at"]
    assert server.get("auth/me", token=made["token"]).json["username"] == "analyst"
    listed = shaped(server.get("auth/tokens", token=analyst), "tokens")
    assert {item["label"] for item in listed["items"]} == {None, body["label"]}
    assert listed == shaped(server.get("users/analyst/tokens"), "tokens")
    assert "qrt_" not in str(listed)

    assert server.request("DELETE", f"auth/tokens/{made['id']}", token=reader).status == 404
    assert server.request("DELETE", f"users/reader/tokens/{made['id']}").status == 404
    assert server.request("DELETE", f"auth/tokens/{made['id']}", token=analyst).status == 200
    assert server.request("DELETE", f"users/analyst/tokens/{child['id']}").status == 200
    assert not works(server, made["token"])
    assert not works(server, child["token"])
    assert server.post("auth/tokens", {"label": "x" * 101}).status == 400


def test_a_user_has_only_so_many_tokens(server, state):
    oldest = signed_in(server, "admin")
    state.rows(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 99) "
        "INSERT INTO tokens SELECT digest || i, id || i, user_id, kind, label, created_at + 1, "
        "expires_at FROM tokens, n"
    )
    assert server.post("auth/tokens", {}).status == 422
    assert works(server, oldest)
    assert works(server, signed_in(server, "admin"))
    assert not works(server, oldest)


def test_roles_and_grants_apply_from_the_next_request(server):
    body = {"username": "Analyst@example.org", "password": PASSWORD}
    assert "PUT /api/v1/users" in shaped(server.post("auth/register", body), "user")["message"]
    assert server.post("auth/register", body).status == 409
    token = signed_in(server, body["username"])

    def put(what, value, **options):
        return server.request("PUT", f"users/analyst@example.org/{what}", {what: value}, **options)

    def may_query():
        return server.post("sql", {"sql": "SELECT 1"}, token=token).status == 200

    assert not may_query()
    assert (
        put("grants", ["*"], token=token).status == put("role", "admin", token=token).status == 403
    )
    for grants, outcome in ((["shop", "b"], True), (["b"], False), (["*"], True), ([], False)):
        assert shaped(put("grants", grants), "user")["grants"] == sorted(grants)
        assert may_query() == outcome
    assert put("grants", ["x" * 5000]).status == 400
    assert put("role", "admin").status == 200
    assert may_query()
    assert len(shaped(server.get("users", token=token), "users")["items"]) == 2


def test_namesake_of_a_removed_user_inherits_nothing(server):
    api = add_user("local", "--grant", "*")
    before = login(server, "local").json
    shaped(server.request("DELETE", "users/local"), "message")
    after = server.get("auth/me", token=add_user("local")).json
    assert not works(server, api)
    assert not works(server, before["access_token"])
    assert after["grants"] == []
    assert after["id"] not in (before["user"]["id"], "local")


def test_an_admin_always_remains(server):
    def demote(name):
        return server.request("PUT", f"users/{name}/role", {"role": "user"}, token=tokens[name])

    tokens = {"admin": server.token}
    assert demote("admin").status == server.request("DELETE", "users/admin").status == 409
    tokens["deputy"] = add_user("deputy", "--admin")
    assert statuses_at_once(demote, tokens) == [200, 409]
    assert sorted(roles().values()) == ["admin", "user"]
