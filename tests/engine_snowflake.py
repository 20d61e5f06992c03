from urllib.parse import urlsplit

import pytest

from engines import Engine
from harness import SHOP


@pytest.fixture(scope="session")
def stand_in():
    from snowflake_stand_in import StandIn  # takes a second to import, which other tests are spared

    with StandIn() as running:
        yield running


@pytest.fixture(scope="session")
def snowflake(stand_in):
    def create(script):
        return stand_in.url(stand_in.warehouse.create(script))

    def rows(url, sql):
        return stand_in.warehouse.databases[urlsplit(url).path.split("/")[1]].rows(sql)

    return Engine(
        "snowflake",
        create,
        rows,
        create((SHOP / "data.sql").read_text()),
        values={
            "'12345678901234567890123456789'::NUMBER(37,0)": (
                "integer",
                "12345678901234567890123456789",
            ),
            "1.50": ("decimal", "1.50"),
            "SUM(9007199254740993)": ("integer", "9007199254740993"),
            "TO_CHAR(COALESCE('2026-02-03'::DATE, NULL), 'YYYY-MM')": ("text", "2026-02"),
            "TRUE": ("boolean", True),
            "'-inf'::FLOAT": ("float", "-Infinity"),
            "'1969-07-20'::DATE": ("date", "1969-07-20"),
            "'04:05:06.25'::TIME": ("time", "04:05:06.25"),
            "'1969-12-31 23:59:59.75'::TIMESTAMP_NTZ": ("timestamp", "1969-12-31T23:59:59.75"),
            "'2026-02-03 04:05:06+01:00'::TIMESTAMP_LTZ": (
                "timestamptz",
                "2026-02-03T03:05:06+00:00",
            ),
            "TO_BINARY('00FF', 'HEX')": ("binary", "\\x00ff"),
            """PARSE_JSON('{"a": [1, null]}')""": ("json", '{"a": [1,null]}'),
        },
        escapes=[
            "SELECT 1 ->> DELETE FROM refunds",
            "WITH wipe AS PROCEDURE () RETURNS INT LANGUAGE SQL AS $$ BEGIN DELETE FROM refunds; END $$ CALL wipe()",
            "EXECUTE IMMEDIATE 'DELETE FROM refunds'",
            "COPY INTO @~/out FROM refunds",
            "SELECT SYSTEM$CANCEL_ALL_QUERIES(1)",
        ],
        count_running=lambda _: sum(
            "ORDERS" in each.request.sql.upper() for each in stand_in.running()
        ),
        disconnect=lambda _: stand_in.disconnect(),
    )
