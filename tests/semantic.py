"""What the tests of metrics share."""

import json
from pathlib import Path

from harness import SHOP_POLICY, document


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
