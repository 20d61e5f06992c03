"""querent init: the project and the skeleton that it writes."""

import re
import stat
from pathlib import Path

import pytest

from harness import document, make_sqlite, querent
from postgres import PASSWORD

MODEL = Path("semantic_models/default.yaml")


def series(count):
    return f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"


def init(database, *options):
    run = querent("init", "--db", database, *options)
    assert run.status == 0, run.out + run.err
    return run.out


def columns():
    """Each column as the project's model has it."""
    tables = document("describe")["tables"]
    return {f"{t['name']}.{c['name']}": c for t in tables for c in t["columns"]}


def joins():
    pattern = r'on: "(.*)"\n.*\n +cardinality: (\w+)(?:\n +status: (\w+))?'
    return {on: (kind, status) for on, kind, status in re.findall(pattern, MODEL.read_text())}


def test_shop(engine):
    assert '"status: confirmed"' in init(engine.shop)
    found = columns()
    assert found["orders.channel"]["values"] == ["app", "marketplace", "web"]
    assert found["products.name"]["aliases"] == ["product"]
    assert found["customers.name"]["values"] == []
    assert {name for name, column in found.items() if column["sensitive"]} == {
        *("customers.email", "customers.phone", "employees.email", "employees.phone"),
        "salaries.annual_pay",
    }
    assert joins()["orders.customer_id = customers.id"] == ("many_to_one", "")
    assert joins()["customer_tags.customer_id = customers.id"] == ("many_to_one", "inferred")
    assert document("sql", "SELECT email FROM customers")["error"]["code"] == "sensitive"


def test_example_metrics_load_once_uncommented(engine):
    init(engine.shop)
    MODEL.write_text(re.sub(r"(?m)^# (metrics:|  )", r"\1", MODEL.read_text()))
    assert '\n    calculation: "SUM(orders.total_amount)"' in MODEL.read_text()
    run = querent("describe")
    assert (run.status, run.err) == (0, "")


def test_password_goes_to_env(postgres):
    assert PASSWORD not in init(postgres.shop) + Path("querent.yaml").read_text()
    assert PASSWORD in Path(".env").read_text()
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600


def test_joins_are_confirmed_on_data(engine):
    init(
        engine.create(f"""
        CREATE TABLE companies (id int, name text);
        CREATE TABLE addresses (id int, street text);
        CREATE TABLE teams (id int);
        CREATE TABLE shelves (shelf_key int);
        CREATE TABLE lots (id int);
        CREATE TABLE bins (id int);
        CREATE TABLE deals (id int, buyer_company_id int, address_id int, team_id int,
            shelf_key int, lot_id int, bin_id int, company text);
        {series(100)} INSERT INTO companies SELECT i, 'c' || i FROM n;
        {series(100)} INSERT INTO teams SELECT i % 50 FROM n;
        {series(12000)} INSERT INTO addresses SELECT i, 's' FROM n;
        INSERT INTO shelves SELECT id FROM companies;
        INSERT INTO lots SELECT id FROM companies;
        INSERT INTO bins SELECT id FROM companies;
        {series(12000)} INSERT INTO deals SELECT i, i % 100 + 1, i, i % 50, i % 100 + 1,
            CASE WHEN i = 12000 THEN 999 ELSE i % 100 + 1 END, NULL, '1' FROM n;""")
    )
    assert joins() == {
        "deals.buyer_company_id = companies.id": ("many_to_one", "inferred"),
        "deals.address_id = addresses.id": ("one_to_one", "inferred"),
        "deals.shelf_key = shelves.shelf_key": ("many_to_one", "inferred"),
    }
    assert 'only 100 of 101 values match: "deals.lot_id = lots.id"' in MODEL.read_text()
    keys = {table["name"]: table["primary_key"] for table in document("describe")["tables"]}
    assert (keys["deals"], keys["teams"]) == (["id"], [])
    found = columns()
    assert found["addresses.street"]["sensitive"]
    assert not found["deals.address_id"]["sensitive"]


def test_values_are_those_of_the_whole_column_and_never_personal(engine):
    init(
        engine.create(f"""
        CREATE TABLE events (kind text, code text, first_name text, sold_by text, reach text);
        {series(3000)} INSERT INTO events SELECT CASE WHEN i < 3000 THEN 'usual' ELSE 'late' END,
            CASE WHEN i < 2000 THEN 'a' ELSE 'c' || i END, 'Zelda', 'Zelda', 'zelda@example.org'
            FROM n;""")
    )
    found = columns()
    assert found["events.kind"]["values"] == ["late", "usual"]
    assert found["events.code"]["values"] == []
    assert found["events.reach"]["sensitive"]
    assert "zelda" not in MODEL.read_text().lower()


def test_personal_columns_are_told_from_harmless_ones(engine, model):
    secret = ["hiv_status", "mrn", "nhs_number", "national_insurance"]
    people = ["next_of_kin", "guardian", "spouse", "owner"]
    nested = "text[]" if engine.name == "postgres" else "text"
    deep = f'{{"about": "{"x " * 60}", "to": "a@example.org"}}'
    init(
        engine.create(f"""
        CREATE TABLE cases ({" text, ".join(secret + people)} text, cc {nested}, extra json,
            more text, tags json, address_type text, email_opt_in text, mobile int, phone bigint,
            hiv int);
        {series(9)} INSERT INTO cases SELECT {"'Zelda', " * 8} '{{a@example.org}}', '{deep}',
            '{deep}', '["new"]', 'home', 'yes', i % 2, 4155550100, i % 2 FROM n;""")
    )
    marked = {name.split(".")[1] for name, column in columns().items() if column["sensitive"]}
    assert marked == {*secret, "cc", "extra", "more", "phone", "hiv"}
    assert "Zelda" not in MODEL.read_text()
    MODEL.unlink()
    model.will_say("SELECT COUNT(*) FROM cases")
    document("ask", *model.one_dialogue(), "How are the cases doing?")
    assert ("home" in model.requests[0].text, "Zelda" in model.requests[0].text) == (True, False)


def test_a_model_that_no_longer_fits_still_gives_its_marks():
    init(make_sqlite("a.db", "CREATE TABLE t (kind text); CREATE TABLE hr (id int)"))
    MODEL.write_text("""
        metrics: [{name: m, table: t, calculation: SUM(t.dropped)}]
        tables:
          - {name: lost, columns: [{name: x}]}
          - name: t
            primary_key: [dropped]
            columns: [{name: dropped, sensitive: true}, {name: kind, sensitive: true}]""")
    fresh = querent("init", "--output", "-", "--exclude", "hr").out
    assert "name: kind\n        sensitive: true" in fresh
    assert ("name: hr" in fresh, "t.dropped" in fresh) == (False, True)
    assert "has gone" in init("a.db", "--output", "new.yaml")
    assert document("describe", "--db", "a.db")["exit"] == 3


def test_an_empty_database_is_not_saved(engine):
    assert (
        querent("init", "--db", engine.create("CREATE TABLE t (n int); DROP TABLE t")).status == 3
    )
    assert not Path("querent.yaml").exists()


def test_declared_personal_key_stays_readable(engine):
    output = init(
        engine.create("""
        CREATE TABLE users (email text PRIMARY KEY, password text);
        CREATE TABLE posts (email text REFERENCES users (email));
        INSERT INTO users VALUES ('a@example.org', 'x');""")
    )
    assert "2 keys left readable" in output
    assert [name for name, c in columns().items() if c["sensitive"]] == ["users.password"]


def test_any_name_or_value_reads_back(engine):
    values = ["no", "1.0", "null", "~", "", " a ", "a: b", "#x", "é東", "a\nb", '"\\', "\x85\u2028"]
    values += ["\x7f\t\ufeff", "[a, b]", "*x", "${HOME}", "\U000e0001"]
    rows = ", ".join(f"(1, '{value}')" for value in values * 2)
    init(
        engine.create(f"""
        CREATE TABLE "null" ("on" int PRIMARY KEY);
        INSERT INTO "null" VALUES (1);
        CREATE TABLE "a: #é\nb" ("x""y" int REFERENCES "null" ("on"), "no" text);
        INSERT INTO "a: #é\nb" VALUES {rows};""")
    )
    assert sorted(columns()["a: #é\nb.no"]["values"]) == sorted(values)
    assert len(joins()) == 1


def test_nothing_is_overwritten(sqlite):
    init(sqlite.shop)
    MODEL.write_text("# mine\n")
    again = querent("init")
    assert (again.status, "already exists" in again.err) == (2, True)
    assert "primary_key" in querent("init", "--output", "-").out
    assert MODEL.read_text() == "# mine\n"
    other = make_sqlite("other.db", "CREATE TABLE t (id int)")
    assert "--database NAME" in querent("init", "--db", other).err


def test_named_connections(sqlite):
    querent("connect", sqlite.shop, "--name", "shop")
    assert querent("init", "--database", "shop", "--output", "models/s.yaml").status == 0
    assert "database: shop\n" in Path("models/s.yaml").read_text()
    init(make_sqlite("other.db", "CREATE TABLE t (id int)"), "--database", "other")
    init(sqlite.shop, "--exclude", "salaries")
    assert "salaries" not in Path("semantic_models/shop.yaml").read_text()
    assert document("describe", "other")["exit"] == 0


@pytest.mark.parametrize("options", [[], ["--db", "missing.db"]])
def test_failure_writes_nothing(options):
    assert querent("init", *options).status in (1, 3)
    assert list(Path().iterdir()) == []


def test_out_of_time_claims_nothing_about_data(sqlite):
    assert "not fully read" in init(sqlite.shop, "--timeout", "0.000001")
    assert columns()["orders.status"]["values"] == []
    assert {status for _, status in joins().values()} == {""}


def test_more_tables_than_a_question_has_statements():
    script = "CREATE TABLE t{0} (status text); INSERT INTO t{0} VALUES ('new'), ('new');"
    init(make_sqlite("many.db", "".join(map(script.format, range(400)))))
    assert MODEL.read_text().count("valid_values: [new]") == 400


def test_large_tables_without_indexes(engine):
    init(
        engine.create(f"""
        CREATE TABLE people (id int, last_name text, title text);
        CREATE TABLE visits (person_id int);
        {series(50000)} INSERT INTO people SELECT i, 'x', 'Dr' FROM n;
        {series(100000)} INSERT INTO visits SELECT i % 50000 + 1 FROM n;""")
    )
    assert "status: inferred  # 50,000 values, none unmatched" in MODEL.read_text()
    assert columns()["people.title"]["aliases"] == []
