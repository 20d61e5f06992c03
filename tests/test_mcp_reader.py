"""The thread that reads stdio works on a lone call itself. Input is heeded all the same."""

import pytest

from serving import ENDLESS, Mcp, message

pytestmark = pytest.mark.concurrent


def start_endless_call(server):
    id = server.send("tools/call", {"name": "run_sql", "arguments": {"sql": ENDLESS}})
    assert server.request("ping")["result"] == {}
    return id


@pytest.mark.parametrize("ending", ["input", "signal"])
def test_a_call_in_progress_is_stopped_and_answered(sqlite, ending):
    with Mcp("--db", sqlite.shop) as server:
        id = start_endless_call(server)
        server.process.stdin.close() if ending == "input" else server.process.terminate()
        response = server.read()
    assert response["id"] == id
    assert response["result"]["structuredContent"]["error"]["code"] == "cancelled"


def test_no_message_is_lost_as_the_input_changes_hands(sqlite):
    with Mcp("--db", sqlite.shop) as server:
        for turn in range(50):
            id = start_endless_call(server)
            server.write(message("notifications/cancelled", {"requestId": id}))
            for number in range(turn % 5):
                assert server.answer("run_sql", sql=f"SELECT {number}")["rows"] == [[number]]
    assert server.lines.empty()
