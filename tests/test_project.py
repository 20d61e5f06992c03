"""querent.yaml, semantic models, connect and doctor."""

import shutil
from pathlib import Path

import pytest

from harness import document, querent, refusal_of, run_sql
from postgres import PASSWORD

MODEL = "tables:\n  - name: customers\n    description: Clientèle\n    columns:\n      - name: email\n        sensitive: true\n"


def test_connect_keeps_the_secret_out_of_the_project_file(postgres):
    assert querent("connect", postgres.shop).status == 0
    assert PASSWORD not in Path("querent.yaml").read_text()
    assert Path(".env").stat().st_mode & 0o777 == 0o600
    assert ".env" in Path(".gitignore").read_text().split()
    assert document("sql", "SELECT 1")["rows"] == [[1]]
    assert "already saved" in querent("connect", postgres.shop).out


def test_connect_keeps_what_people_wrote(sqlite, monkeypatch):
    shutil.copy(sqlite.shop, "my: shop.db")
    before = "# Ours\r\nconnections: # all of them\r\n    old:\r\n        url: ${UNSET}\r\nllm: {provider: none}"
    Path("querent.yaml").write_bytes(before.encode())
    assert querent("connect", "my: shop.db", "--name", "shop").status == 0
    added = '    shop:\r\n        url: "my: shop.db"\r\n'
    assert Path("querent.yaml").read_bytes().decode().replace(added, "") == before + "\r\n"
    Path("deeper").mkdir()
    monkeypatch.chdir("deeper")
    assert document("sql", "shop", "SELECT 1")["rows"] == [[1]]
    assert 'variable "UNSET" is not set' in document("sql", "old", "SELECT 1")["error"]["message"]
    assert document("sql", "shpo", "SELECT 1")["error"]["hint"] == "Did you mean shop?"
    assert document("sql", "SELECT 1")["exit"] == 2
    assert querent("connect", sqlite.shop, "--name", "old").status == 3


def test_connect_saves_nothing_unless_it_works(sqlite):
    assert querent("connect", "missing.db").status == 3
    assert querent("connect", "--test", sqlite.shop).status == 0
    assert list(Path().iterdir()) == []


def test_connection_by_fields_and_model_settings(cluster, postgres, model):
    Path(".env").write_bytes(
        f"\ufeff# secrets\r\nexport PW='{PASSWORD}'\r\nPEM='a\r\nb'\r\nKEY=abc # ours\r\n".encode()
    )
    Path("querent.yaml").write_text(
        f"llm: {{provider: openai, model: m, base_url: '{model.url}/v1', api_key: '${{KEY}}', temperature: 0.3}}\n"
        f"connections:\n  main: {{type: postgres, host: 127.0.0.1, port: {cluster.port}, user: owner, password: '${{PW}}', "
        f"database: {postgres.shop.rsplit('/', 1)[1]}, read_only: true}}\n"
    )
    model.will_say("SELECT COUNT(*) FROM employees")
    assert document("ask", "How many?")["rows"] == [[14]]
    assert (model.requests[0].headers["authorization"], model.requests[0].body["temperature"]) == (
        "Bearer abc",
        0.3,
    )
    model.will_say("SELECT 1")
    document("ask", *model.one_dialogue("ollama:other"), "How many?")
    assert "authorization" not in model.requests[0].headers


def test_project_policy_holds_for_another_spelling_of_its_url(postgres):
    querent("connect", postgres.shop)
    Path("semantic_models").mkdir()
    Path("semantic_models/shop.yaml").write_text(MODEL)
    assert (
        refusal_of(f"{postgres.shop}?sslmode=disable", "SELECT email FROM customers") == "sensitive"
    )


def test_project_policy_holds_however_its_database_is_named(sqlite):
    querent("connect", sqlite.shop)
    Path("semantic_models/sales").mkdir(parents=True)
    Path("semantic_models/sales/shop.yml.txt").write_text("database: default\n" + MODEL)
    Path("link.db").symlink_to(sqlite.shop)
    assert document("sql", "SELECT email FROM customers")["error"]["code"] == "sensitive"
    assert refusal_of("link.db", "SELECT email FROM customers") == "sensitive"
    querent("connect", "link.db", "--name", "other")
    assert document("sql", "other", "SELECT email FROM customers")["error"]["code"] == "sensitive"
    Path("agents").mkdir()
    Path("agents/sales.yaml").write_text("name: sales")
    assert "closed to direct use" in document("sql", "SELECT 1")["error"]["message"]


@pytest.mark.parametrize(
    "saved",
    [
        MODEL.encode("utf-8-sig"),
        MODEL.encode("utf-16"),
        MODEL.replace("\n", "\r\n").encode(),
        (
            "---\n" + MODEL.replace("true", "Yes").replace("customers", "'CUSTOMERS'") + "\n\n---\n"
        ).encode(),
        "tables:\n- name: customers\n  description: Clientèle\n  columns:\n  - &hidden {name: phone, sensitive: true}\n  - {<<: *hidden, name: email}".encode(),
    ],
)
def test_semantic_model_as_editors_save_it(sqlite, saved):
    Path("m.yaml").write_bytes(saved)
    assert (
        refusal_of(sqlite.shop, "SELECT email FROM customers", "--semantic", "m.yaml")
        == "sensitive"
    )
    assert (
        document("describe", "--db", sqlite.shop, "--semantic", "m.yaml", "customers")["tables"][0][
            "description"
        ]
        == "Clientèle"
    )


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{f'*a{n - 1}, ' * 8}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "message", "hint"),
    [
        (
            MODEL.replace("sensitive", "sensitve"),
            'm.yaml:6: unknown key "sensitve"',
            "Did you mean sensitive?",
        ),
        (
            MODEL.replace("email", "e_mail"),
            'm.yaml:5: table "customers" has no column',
            "Did you mean email?",
        ),
        (
            MODEL.replace("customers", "customer"),
            "m.yaml:2: the database has no table",
            "customers",
        ),
        (MODEL.replace("true", "very"), 'm.yaml:6: "sensitive" must be true or false', ""),
        (MODEL.replace(" true", ""), 'm.yaml:6: "sensitive" must be true or false', ""),
        (
            MODEL + "        sensitive: false\n",
            'm.yaml:7: key "sensitive" is given twice',
            "Keep one",
        ),
        (MODEL + "---\n" + MODEL, "m.yaml:8: the file holds a second document", "---"),
        (MODEL.replace("    columns", "\tcolumns"), "m.yaml:4: not valid YAML", "tabs"),
        ("metrics: [{name: revenue}]", 'm.yaml:1: a metric needs "calculation"', ""),
        ("tables: &loop [*loop]", "m.yaml:1: alias", ""),
        (BOMB, "past the limit of 16 MB", ""),
        ("tables: " + "[" * 100_000, "nested more than", ""),
    ],
    ids=lambda value: value[-24:],
)
def test_fault_in_a_semantic_model_stops_everything(sqlite, text, message, hint):
    Path("m.yaml").write_text(text)
    answer = run_sql(sqlite.shop, "SELECT email FROM customers", "--semantic", "m.yaml")
    assert answer["exit"] == 3
    assert message in answer["error"]["message"]
    assert hint in answer["error"]["hint"]


def test_published_semantic_model_loads(public_data, model):
    folder = public_data / "talkdb"
    model.will_say("SELECT 1")
    document(
        "ask",
        "--db",
        folder / "ecommerce.db",
        "--semantic",
        folder / "ecommerce.yaml",
        *model.one_dialogue(),
        "Revenue by category",
    )
    assert "Customer loyalty tier" in model.requests[0].text
    assert "Revenue by product category" in model.requests[0].last_message


def test_definitions_over_hidden_data_stay_out_of_prompts(sqlite, model):
    Path("m.yaml").write_text(
        MODEL + "  - {name: employees, description: See salaries for their pay}\n"
        "metrics:\n- {name: payroll, calculation: SUM(annual_pay), table: salaries}\n"
        "- {name: reachable, calculation: COUNT(email), table: customers}\n- {name: heads, calculation: COUNT(employees.id)}\n"
        "joins: [{left: salaries, right: employees, on: salaries.employee_id = employees.id}]\n"
        "examples: [{question: Total payroll, sql: SELECT SUM(annual_pay) FROM salaries},\n"
        "  {question: Total payroll as in salaries, sql: SELECT 1}]\n"
    )
    model.will_say("SELECT 1")
    document(
        "ask",
        "--db",
        sqlite.shop,
        "--semantic",
        "m.yaml",
        "--exclude",
        "salaries",
        *model.one_dialogue(),
        "Total payroll",
    )
    prompt = model.requests[0].text
    assert "heads = COUNT" in prompt
    assert not any(word in prompt for word in ("salaries", "annual_pay", "reachable"))


def test_doctor_names_each_fault(postgres, model):
    model.will_say("Yes")
    report = document("doctor", "--db", postgres.shop, *model.options())
    states = [(check["name"], check["status"]) for check in report["checks"]]
    assert report["exit"] == 0
    assert {("database", "ok"), ("database", "warning"), ("model", "ok")} <= set(states)
    assert PASSWORD not in str(report)
    broken = querent("doctor", "--db", "missing.db", "--model", "openai:m")
    assert (broken.status, broken.out.count("✗"), "OPENAI_API_KEY" in broken.out) == (3, 2, True)


def test_a_part_of_a_connection_cannot_be_read_without_its_model():
    Path("data").mkdir()
    Path("data/people.csv").write_text("id,email\n1,someone@example.com\n")
    Path("querent.yaml").write_text("connections: {default: {url: data}}")
    Path("semantic_models").mkdir()
    Path("semantic_models/m.yaml").write_text(
        "tables: [{name: people, columns: [{name: email, sensitive: true}]}]"
    )
    for database, code in [("data", "sensitive"), ("data/people.csv", "config"), (".", "config")]:
        assert (
            document("sql", "--db", database, "SELECT email FROM people")["error"]["code"] == code
        )
