import pytest

from engines import Engine
from harness import SHOP, make_sqlite, sqlite_rows


@pytest.fixture(scope="session")
def sqlite(tmp_path_factory):
    def create(script):
        return make_sqlite(tmp_path_factory.mktemp("sqlite") / "data.db", script)

    return Engine(
        "sqlite",
        create,
        sqlite_rows,
        create((SHOP / "data.sql").read_text()),
        values={
            "9007199254740993": ("integer", "9007199254740993"),
            "0.1 + 0.2": ("float", 0.30000000000000004),
            "X'00ff'": ("binary", "\\x00ff"),
        },
        escapes=[
            "VACUUM INTO 'copy.db'",
            "ATTACH ':memory:' AS other",
            "PRAGMA writable_schema = ON",
            "CREATE TEMP TABLE scratch (a integer)",
        ],
    )
