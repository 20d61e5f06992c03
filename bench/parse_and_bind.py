"""Time parsing and binding of Spider's gold queries, beside sqlglot, in one run."""

import itertools
import json
import statistics
import subprocess
import time
from importlib.metadata import version

import sqlglot
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

from common import BUILD, fetch, spider_cases, spider_database

COLUMNS = (
    "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
)


def time_querent(database: str, queries: list[str]) -> list[float]:
    command = [BUILD / "bench_bind", spider_database(database)]
    output = subprocess.run(
        command, input=json.dumps(queries), text=True, capture_output=True, check=True
    )
    return [float(line) for line in output.stdout.split()]


def time_sqlglot(schema: MappingSchema, sql: str) -> float:
    """Microseconds to parse and qualify every name, or -1 if it cannot. It infers no types."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        try:
            qualify(sqlglot.parse_one(sql, read="sqlite"), schema=schema, dialect="sqlite")
        except sqlglot.errors.SqlglotError:
            return -1
        times.append((time.perf_counter() - start) * 1e6)
    return statistics.median(times)


def schema_of(database: str) -> MappingSchema:
    tables: dict[str, dict[str, str]] = {}
    for table, column in fetch(spider_database(database), COLUMNS):
        tables.setdefault(table, {})[column] = "text"
    return MappingSchema(tables, dialect="sqlite")


def main() -> None:
    cases = sorted({(case["db"], case["sql"]) for case in spider_cases("questions.jsonl")})
    pairs = []
    for database, group in itertools.groupby(cases, key=lambda case: case[0]):
        queries = [sql for _, sql in group]
        schema = schema_of(database)
        pairs += zip(
            time_querent(database, queries),
            (time_sqlglot(schema, sql) for sql in queries),
            strict=True,
        )
    both = [pair for pair in pairs if min(pair) > 0]
    ours, theirs = (statistics.median(times) for times in zip(*both, strict=True))
    print(f"{len(both)} of {len(pairs)} distinct queries are bound by both")
    print(f"Querent refuses {sum(a < 0 for a, _ in pairs)}, sqlglot {sum(b < 0 for _, b in pairs)}")
    peer = f"sqlglot {version('sqlglot')} (compiled)"
    print(f"Median: Querent {ours:.1f} µs, {peer} {theirs:.0f} µs: {theirs / ours:.0f}×")


if __name__ == "__main__":
    main()
