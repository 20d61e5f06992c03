"""What the benchmarks share: the program, the public data, and how results are judged."""

import itertools
import json
import math
import os
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / os.environ.get("QUERENT_BUILD", "build")


def data_folder() -> Path:
    if not os.environ.get("QUERENT_TEST_DATA"):
        print("Skipped: QUERENT_TEST_DATA is not set.")
        sys.exit(0)
    return Path(os.environ["QUERENT_TEST_DATA"])


def spider_folder() -> Path:
    return data_folder() / "spider"


def read_cases(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def spider_cases(name: str) -> list[dict]:
    return read_cases(spider_folder() / name)


def spider_database(name: str) -> Path:
    return spider_folder() / "databases" / f"{name}.sqlite"


def querent(*arguments: str | Path) -> dict:
    command = [BUILD / "querent", *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def fetch(database: Path, sql: str) -> list[tuple]:
    with closing(sqlite3.connect(f"file:{database}?mode=ro&immutable=1", uri=True)) as connection:
        connection.text_factory = lambda raw: raw.decode(errors="replace")
        rows = connection.execute(sql).fetchall()
    return [tuple(round(v, 6) if isinstance(v, float) else v for v in row) for row in rows]


def is_ordered(sql: str) -> bool:
    """Whether the query has an ORDER BY outside any parentheses."""
    depths = itertools.accumulate((c == "(") - (c == ")") for c in sql)
    return "order by" in " ".join(
        "".join(c for c, d in zip(sql, depths, strict=True) if d == 0).lower().split()
    )


def matches_gold(
    database: Path, sql: str, gold_sql: str, *, any_order: bool = False, extra_columns: bool = False
) -> bool:
    """The gold query's rows, in any order of columns; in its order of rows if it has one."""
    rows, gold = fetch(database, sql), fetch(database, gold_sql)
    if len(rows) != len(gold) or not rows or (len(rows[0]) != len(gold[0]) and not extra_columns):
        return rows == gold
    arrange = list if is_ordered(gold_sql) and not any_order else Counter
    columns = [Counter(column) for column in zip(*rows, strict=True)]
    candidates = [
        [i for i, column in enumerate(columns) if column == Counter(wanted)]
        for wanted in zip(*gold, strict=True)
    ]
    return any(
        len(set(order)) == len(order)
        and arrange(tuple(row[i] for i in order) for row in rows) == arrange(gold)
        for order in itertools.product(*candidates)
    )


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "n/a"


def wilson_interval(part: int, whole: int) -> str:
    """The 95% interval of a share."""
    z = 1.96
    middle = (part + z * z / 2) / (whole + z * z)
    half = z * math.sqrt(part * (whole - part) / whole + z * z / 4) / (whole + z * z)
    return f"{middle - half:.0%} to {middle + half:.0%}"
