"""The way of a question, with a scripted model."""

import json
import re

import pytest

from harness import SHOP_POLICY, document, querent
from scripted_model import act

COUNT = "SELECT COUNT(*) AS n FROM products"


def ask(database, model, question="How many products?", *options):
    return document("ask", "--db", database, *model.one_dialogue(), *options, question)


def product_count(engine):
    return [list(engine.rows(engine.shop, COUNT)[0])]


def test_answer_document(engine, model):
    model.will_say(act("answer", COUNT, "Every product counts.", "There are 999 of them."))
    answer = ask(engine.shop, model)
    assert (answer["status"], answer["route"], answer["exit"]) == ("answered", "sql", 0)
    assert (answer["question"], answer["sql"]) == (
        "How many products?",
        "SELECT COUNT(*) AS n\nFROM products",
    )
    assert (answer["columns"], answer["rows"]) == (
        [{"name": "n", "type": "integer"}],
        product_count(engine),
    )
    assert answer["interpretation"]["assumptions"] == ["Every product counts."]
    assert (answer["receipt"]["model"], answer["receipt"]["model_calls"]) == ("openai:scripted", 1)


def test_prompt_has_types_keys_definitions_and_values(engine, model):
    model.will_say(COUNT)
    ask(engine.shop, model, "Earnings from GOLD customers in germany this year?", *SHOP_POLICY)
    prompt = model.requests[0].text
    for expected in (
        "REFERENCES customers(id)",
        "(12,2)",
        "'bronze', 'silver', 'gold'",
        "2026-12-15",
        "orders.status = 'completed'",
    ):
        assert expected in prompt
    assert "customers.country: 'Germany'" in model.requests[0].last_message
    assert not re.search("salaries|annual_pay|email|phone|@", prompt)


def test_prompt_starts_the_same_for_every_question(sqlite, model):
    model.will_say(COUNT)
    ask(sqlite.shop, model, "Gold customers in Spain?")
    ask(sqlite.shop, model, "Refunds that were late?")
    assert len({request.body["messages"][0]["content"] for request in model.requests}) == 1


PRIVATE = """
CREATE TABLE users (id INTEGER, full_name TEXT, contact TEXT, api_key TEXT, plan TEXT);
INSERT INTO users VALUES (1, 'Ann Private', 'ann@example.com', 'hush', 'pro'), (2, 'Ann Private', 'ann@example.com', 'hush', 'pro');
CREATE VIEW plain AS SELECT api_key AS label FROM users;
"""


def test_personal_values_never_reach_the_model(engine, model):
    looks = [
        "SELECT * FROM users",
        "SELECT upper(label) FROM plain",
        "SELECT CAST(api_key AS INTEGER) FROM users",
    ]
    model.will_say(*(act("look", sql) for sql in looks), "SELECT contact FROM users")
    answer = ask(engine.create(PRIVATE), model, "Which users have the key of Ann?")
    assert answer["rows"][0] == ["ann@example.com"]
    told = "\n".join(request.text for request in model.requests)
    assert "1 | (withheld) | (withheld) | (withheld) | pro" in told
    assert not re.search("Private|ann@|hush", told, re.IGNORECASE)


def test_long_numbers_never_reach_the_model(engine, model):
    row = "('call +1 415 555 0100', 4111111111111111, '2026-01-02 10:00:00', 0.123456789012345)"
    database = engine.create(
        f"CREATE TABLE t (a TEXT, b BIGINT, c TEXT, d FLOAT); INSERT INTO t VALUES {row}, {row}"
    )
    model.will_say(act("look", "SELECT * FROM t"), "SELECT 1")
    ask(database, model)
    assert (
        "(withheld) | (withheld) | 2026-01-02 10:00:00 | 0.123456789012345"
        in model.requests[-1].text
    )
    assert "415" not in model.requests[-1].text


def test_value_past_the_sample_is_found(engine, model):
    database = engine.create(
        "CREATE TABLE shops (city TEXT); INSERT INTO shops WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL "
        "SELECT i + 1 FROM n WHERE i < 5000) SELECT 'Town ' || i FROM n; INSERT INTO shops VALUES ('Porto Alegre')"
    )
    model.will_say("SELECT 1")
    ask(database, model, "How many shops are in porto alegre?")
    assert "shops.city: 'Porto Alegre'" in model.requests[0].last_message


def test_large_schema_stays_within_the_budget(sqlite, model):
    filler = "".join(
        f"CREATE TABLE log_{n} (id INTEGER PRIMARY KEY, kind_{n} TEXT, at DATE);"
        for n in range(900)
    )
    wide = ", ".join(f"extra_{n} INTEGER" for n in range(1500))
    database = sqlite.create(
        filler
        + f"CREATE TABLE ships (id INTEGER PRIMARY KEY, {wide}, tonnage REAL); CREATE TABLE harbours (id INTEGER PRIMARY KEY);"
        "CREATE TABLE x9 (a INTEGER REFERENCES ships, b INTEGER REFERENCES harbours); CREATE TABLE zebras (stripes INTEGER);"
    )
    model.will_say(act("search", "", "zebra"), "SELECT stripes FROM zebras")
    assert (
        ask(database, model, "What tonnage of ships called at each harbour?")["status"]
        == "answered"
    )
    first = model.requests[0].text
    assert len(first) < 14_000
    assert all(
        name in first for name in ("TABLE ships", "tonnage REAL", "TABLE harbours", "TABLE x9")
    )
    assert "zebras" not in first
    assert "stripes INTEGER" in model.requests[1].last_message


LONG_WITH = "WITH a AS (\nSELECT id FROM products\n),\n\nb AS (\nSELECT id FROM a\n)\n\nSELECT COUNT(*) AS n\n\nFROM b"


@pytest.mark.parametrize(
    "reply",
    [
        f"{COUNT};",
        COUNT.lower(),
        f"```sql\n{COUNT}\n```",
        f"```{COUNT}```",
        f"<think>Perhaps\nSELECT 1\nor ```sql\nSELECT 2\n```</think>\n{COUNT}",
        f"Select the products, it's simple.\nWith that in mind, here's the query:\n\n{COUNT}\n\nThis counts them.",
        f"A first try:\n```sql\nSELECT 1\n```\nBetter:\n```sql\n{COUNT};\n```\nIt gives:\n```text\nn\n40\n```",
        f"Sure: {COUNT}; that's all.",
        f"Here you are.\n{LONG_WITH}\n\nHope that helps!",
        f"```json\n{act('answer', COUNT)}\n```",
        json.dumps({"sql": f"```sql\n{COUNT}\n```"}),
        COUNT + """ WHERE name <> '{"sql": "SELECT 1"}'""",
    ],
)
def test_query_is_found_in_a_reply(sqlite, model, reply):
    model.will_say(reply)
    answer = ask(sqlite.shop, model)
    assert (answer["rows"], answer["receipt"]["repairs"]) == (product_count(sqlite), 0)


@pytest.mark.parametrize(
    ("reply", "status", "code"),
    [
        ("DELETE FROM products", "refused", "write"),
        (f"{COUNT}; DROP TABLE products", "refused", "multiple_statements"),
        ("SELECT email FROM customers", "refused", "sensitive"),
        ("SELECT * FROM salaries", "refused", "scope"),
        (
            "Try:\nWITH a AS (SELECT id FROM products WHERE)\nSELECT COUNT(*) FROM products",
            "refused",
            "syntax",
        ),
        ("SELECT SUM(COUNT(*)) FROM products", "failed", "database"),
        ("There are 40 products.", "failed", "model_reply"),
        ("", "failed", "model_reply"),
        (act("dance", COUNT), "failed", "model_reply"),
        (act("clarify", "", "Only one reading"), "failed", "model_reply"),
    ],
)
def test_repair_is_tried_twice_at_most(engine, model, reply, status, code):
    model.will_say(reply, reply.replace(" ", "  ", 1), reply)
    answer = ask(engine.shop, model, "How many?", *SHOP_POLICY)
    assert (answer["status"], answer["error"]["code"], answer["rows"]) == (status, code, [])
    assert (len(model.requests), answer["exit"]) == (3, 5 if status == "refused" else 1)


def test_repair_that_changes_nothing_is_the_last(sqlite, model):
    model.will_say("SELECT nothing_like_it FROM products")
    assert (ask(sqlite.shop, model)["error"]["code"], len(model.requests)) == ("unknown_name", 2)
    assert "Today is" not in model.requests[0].text


def test_errors_drive_repair(engine, model):
    model.will_say("SELECT COUNT(*) FROM product", "SELECT MAX(COUNT(*)) FROM products", COUNT)
    answer = ask(engine.shop, model)
    assert (answer["rows"], answer["receipt"]["repairs"], answer["error"]) == (
        product_count(engine),
        2,
        None,
    )
    assert "Did you mean products?" in model.requests[1].last_message
    assert "aggregate" in model.requests[2].last_message


def test_look_is_guarded_and_bounded(engine, model):
    model.will_say(
        act("look", "SELECT DISTINCT channel FROM orders ORDER BY 1"),
        act("look", "SELECT * FROM salaries"),
        COUNT,
    )
    assert ask(engine.shop, model, "How many?", *SHOP_POLICY)["receipt"]["looks"] == 2
    assert "app\nmarketplace\nweb" in model.requests[1].last_message
    assert "does not exist or is out of scope" in model.requests[2].last_message

    model.will_say(act("look", "SELECT id FROM orders"))
    assert "the same thing" in ask(engine.shop, model)["error"]["message"]
    assert len(model.requests) == 3
    model.will_say(*(act("look", f"SELECT {n}") for n in range(9)))
    assert (ask(engine.shop, model)["error"]["code"], len(model.requests)) == ("model_reply", 5)


def test_decline(sqlite, model):
    model.will_say(act("decline", "", "Nothing here records the weather."))
    answer = ask(sqlite.shop, model, "Will it rain?")
    assert (answer["status"], answer["error"]["code"], answer["exit"]) == ("refused", "declined", 5)
    assert "records the weather" in answer["error"]["message"]


def test_clarify_then_choose(sqlite, model, tmp_path):
    model.will_say(act("clarify", "", "Best by units?", "Best by revenue?"), COUNT)
    unclear = ask(sqlite.shop, model, "Best product?")
    assert (unclear["status"], unclear["rows"], unclear["exit"]) == ("clarify", [], 5)
    chosen = unclear["choices"][1]
    answer = ask(sqlite.shop, model, "Best product?", "--choose", chosen["id"])
    assert (answer["status"], answer["question"]) == ("answered", "Best by revenue?")
    assert "Best by revenue?" in model.requests[-1].last_message
    assert (
        ask(sqlite.shop, model, "Best?", "--choose", chosen["id"], "--exclude", "salaries")["exit"]
        == 2
    )
    assert (tmp_path / "home/state/state.db").stat().st_mode & 0o777 == 0o600


def test_questions_that_reach_no_model(sqlite, model):
    model.will_say(COUNT)
    assert ask(sqlite.shop, model, "x" * 8193)["error"]["code"] == "limit"
    assert ask(sqlite.shop, model, "  ")["exit"] == 2
    assert ask(sqlite.create(""), model)["error"]["code"] == "scope"
    assert (
        document("ask", "--db", sqlite.shop, "--model", "none", "How many?")["error"]["code"]
        == "needs_model"
    )
    assert model.requests == []
    assert ask(sqlite.shop, model, "x" * 8192)["status"] == "answered"


def test_terminal_answer_shows_its_sql(sqlite, model):
    model.will_say(COUNT)
    run = querent(
        "ask", "--db", sqlite.shop, *model.one_dialogue(), "-", stdin="How many products?"
    )
    assert run.out.startswith("SELECT COUNT(*) AS n\nFROM products\n\n n\n──\n")
    assert run.err == ""
