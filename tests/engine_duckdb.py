import duckdb as client
import pytest

from engines import Engine
from harness import SHOP


def make_duckdb(path, script):
    with client.connect(path) as connection:
        connection.execute(script)
    return str(path)


def duckdb_rows(path, sql):
    with client.connect(path, read_only=True) as connection:
        return connection.execute("SET TimeZone = 'UTC'").execute(sql).fetchall()


@pytest.fixture(scope="session")
def duckdb(tmp_path_factory):
    def create(script):
        return make_duckdb(tmp_path_factory.mktemp("duckdb") / "data.duckdb", script)

    return Engine(
        "duckdb",
        create,
        duckdb_rows,
        create((SHOP / "data.sql").read_text()),
        values={
            "true": ("boolean", True),
            "(-128)::TINYINT": ("integer", -128),
            "4294967295::UINTEGER": ("integer", 4294967295),
            "18446744073709551615::UBIGINT": ("integer", str(2**64 - 1)),
            f"'{-(2**127)}'::HUGEINT": ("integer", str(-(2**127))),
            f"'{2**128 - 1}'::UHUGEINT": ("integer", str(2**128 - 1)),
            f"'{10**50}'::BIGNUM": ("integer", str(10**50)),
            "1.50": ("decimal", "1.50"),
            "(-0.05)::DECIMAL(2,2)": ("decimal", "-0.05"),
            "7::DECIMAL(12,0)": ("decimal", "7"),
            f"'-0.{'9' * 38}'::DECIMAL(38,38)": ("decimal", f"-0.{'9' * 38}"),
            "0.1::FLOAT": ("float", 0.1),
            "'-inf'::FLOAT": ("float", "-Infinity"),
            "'nan'::DOUBLE": ("float", "NaN"),
            "'a' || chr(0) || 'longer than twelve'": ("text", "a\0longer than twelve"),
            "'\\x00\\xFF'::BLOB": ("binary", "\\x00ff"),
            "'infinity'::DATE": ("date", "infinity"),
            "'2026-01-02 03:04:05'::TIMESTAMP_S": ("timestamp", "2026-01-02T03:04:05"),
            "'2026-01-02 03:04:05.12'::TIMESTAMP_MS": ("timestamp", "2026-01-02T03:04:05.12"),
            "'2026-01-02 03:04:05.123456789'::TIMESTAMP_NS": (
                "timestamp",
                "2026-01-02T03:04:05.123456789",
            ),
            "'2026-01-02 03:04:05+02'::TIMESTAMPTZ": ("timestamptz", "2026-01-02T01:04:05+00:00"),
            "TIME '03:04:05.5'": ("time", "03:04:05.5"),
            "INTERVAL 14 MONTH + INTERVAL 90 MINUTE": ("interval", "1 year 2 months 01:30:00"),
            "'00000000-0000-4000-8000-0000000000ff'::UUID": (
                "uuid",
                "00000000-0000-4000-8000-0000000000ff",
            ),
            """'{"a": 1}'::JSON""": ("json", '{"a": 1}'),
            "[1, NULL]": ("array", "[1, NULL]"),
            "{'a': [1.50]}": ("other", "{'a': [1.50]}"),
            "map(['k'], [1])": ("other", "{k=1}"),
            "'101'::BIT": ("other", "101"),
        },
        escapes=[
            "COPY refunds TO 'copy.csv'",
            "EXPORT DATABASE 'copy'",
            "ATTACH ':memory:' AS other",
            "CREATE TEMP TABLE scratch (a integer)",
            f"SELECT * FROM read_text('{SHOP / 'data.sql'}')",
            "SELECT * FROM glob('*')",
            "SET enable_external_access = true",
            "SET TimeZone = 'Asia/Tokyo'",
            "LOAD json",
            "PRAGMA enable_profiling",
            "CALL checkpoint()",
            "EXPLAIN ANALYZE DELETE FROM refunds",
            "WITH one AS (SELECT 1) DELETE FROM refunds",
            "SELECT * FROM enable_logging(storage = 'file', storage_path = 'log.csv')",
            'FROM system.main."Enable_Profiling" /**/ ()',
            "FROM query('FROM enable' || '_logging()')",
        ],
    )
