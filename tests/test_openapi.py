"""schemathesis, as an admin, against every route of the OpenAPI document. For a longer hunt, set
QUERENT_FUZZ_SECONDS; each such run draws a new seed, and prints it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import explaining
from harness import ROOT, SHOP_POLICY, read_lines
from serving import Server

SECONDS = os.environ.get("QUERENT_FUZZ_SECONDS")
EFFORT = ["--max-time", SECONDS] if SECONDS else ["--seed", "1", "--max-examples", "30"]


def test_no_server_error_and_no_departure_from_the_document(sqlite, model):
    explaining.script(model, "SELECT channel, COUNT(*) FROM orders GROUP BY 1", explaining.says())
    shutil.copy(sqlite.shop, "shop.db")
    with Server("--db", "shop.db", *SHOP_POLICY, *model.options()) as server:
        Path("openapi.json").write_text(server.get("/openapi.json").text)
        run = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "--no-color"),
                *("--config-file", ROOT / "tests/fuzz/schemathesis.toml"),
                *("run", "openapi.json", "--url", server.url, *EFFORT),
            ],
            env=os.environ | {"PYTHONPATH": str(ROOT / "tests")},
            timeout=600 + int(SECONDS or 0),
        )
    assert run.returncode == 0

    calls = read_lines(Path("calls.jsonl"))
    answered = {route for route, status in calls if status == 200}
    assert len(answered) > len({route for route, _ in calls}) * 2 / 3
    assert "POST /api/v1/auth/logout" in answered
    assert not [route for route, status in calls if status == 401 and "/auth/" not in route]
