"""What the tests of metrics share."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import pytest

from engines import ENGINE_NAMES
from harness import SHOP_POLICY, document

# Unless QUERENT_TEST_EVERY_CASE is set, these engines run one case in so many.
STRIDES = {"duckdb": 4, "mysql": 2, "snowflake": 6, "trino": 3}
ZONES = ("Europe/Berlin", "America/New_York")


def on_each_engine(names, cases):
    """Parametrizes a test by `any_engine` and the cases."""
    strides = {} if os.environ.get("QUERENT_TEST_EVERY_CASE") else STRIDES
    sampled = [
        pytest.param(engine, *case, id=f"{engine}-{number}")
        for engine in ENGINE_NAMES
        for number, case in list(enumerate(cases))[:: strides.get(engine, 1)]
    ]
    return pytest.mark.parametrize(("any_engine", *names), sampled, indirect=["any_engine"])


@cache
def load_zones(rows, url):
    for number, zone in enumerate(ZONES, 100):
        command = ["mariadb-tzinfo-to-sql", f"/usr/share/zoneinfo/{zone}", zone]
        script = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        inserts = script[script.index("INSERT INTO time_zone_name") : script.index("UNLOCK")]
        rows(
            url,
            f"USE mysql; SET @time_zone_id = {number}; INSERT INTO time_zone VALUES ({number}, 'N'); {inserts}",
        )


def create_with_zones(engine, script):
    """A database on a server that knows the ZONES."""
    if engine.name == "mysql":
        load_zones(engine.rows, engine.shop)
    return engine.create(script)


def write_model(model, name="model.yaml"):
    Path(name).write_text(model if isinstance(model, str) else json.dumps(model, indent=1))
    return ["--semantic", name]


def metric(calculation, **more):
    return {"metrics": [{"name": "m", "calculation": calculation} | more]}


def query(database, *arguments):
    return document("metrics", "query", "--db", database, *arguments)


def rows(database, *arguments):
    answer = query(database, *arguments)
    assert (answer["status"], answer["grade"]) == ("answered", "verified"), answer
    return plain(answer["rows"])


def ask_shop(database, question, *options, command="ask"):
    return document(command, "--db", database, *SHOP_POLICY, "--model", "none", *options, question)


def plain(table):
    """Rows with every number as a float to six places, whether it came as text or not."""

    def cell(value):
        try:
            return round(float(value), 6)
        except (TypeError, ValueError):
            return value

    return [tuple(map(cell, row)) for row in table]
