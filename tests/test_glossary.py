"""Questions that are answered with no model, and those that must not be."""

import pytest

from harness import SHOP, SHOP_POLICY, document, read_lines
from semantic import ask_shop, on_each_engine, plain, write_model

CASES = read_lines(SHOP / "glossary.jsonl")
REVENUE = "SELECT SUM(total_amount) FROM orders WHERE status = 'completed'"
ANSWERABLE = [(case["question"], case["sql"]) for case in CASES if case["sql"]] + [
    ("REVENUE   YTD!", f"{REVENUE} AND ordered_at BETWEEN '2026' || '-01' AND '2026-12-16'"),
    ("last month’s turnover", f"{REVENUE} AND ordered_at LIKE '2026-11%'"),
    (
        "Total sales via app in Feb 2026",
        f"{REVENUE} AND channel = 'app' AND ordered_at LIKE '2026-02%'",
    ),
    ("How much revenue did we have in 2025-03?", f"{REVENUE} AND ordered_at LIKE '2025-03%'"),
    (
        "Revenue from gold customers",
        f"{REVENUE} AND customer_id IN (SELECT id FROM customers WHERE tier = 'gold')",
    ),
    ("What is the count of orders each channel", "SELECT channel, COUNT(*) FROM orders GROUP BY 1"),
    ("How many orders are pending?", "SELECT COUNT(*) FROM orders WHERE status = 'pending'"),
    (
        "Gold tier revenue",
        f"{REVENUE} AND customer_id IN (SELECT id FROM customers WHERE tier = 'gold')",
    ),
    ("order_count for each storefront", "SELECT channel, COUNT(*) FROM orders GROUP BY 1"),
    (
        "Top two years by orders",
        "SELECT date(ordered_at, 'start of year'), COUNT(*) FROM orders GROUP BY 1 ORDER BY 2 DESC",
    ),
]
NEAR_MISSES = [case["question"] for case in CASES if not case["sql"]] + [
    "Revenue - refunds",
    "Revenue/orders",
    "Revenue in March",
    "Revenue in the last month",
    "Revenue last 30 days",
    "Revenue from March 2025",
    "Revenue in 2025 and 2026",
    "Revenue in 2025 in 2026",
    "Revenue for gold and silver",
    "Gold silver revenue",
    "Cancelled revenue",
    "Revenue by order status",
    "Takings by status",
    "Pending refunds",
    "Refunds by team",
    "Web sales and refunds",
    "Show me the orders in March 2025",
    "List orders by country",
    "How many sales in 2026?",
    "Total AOV",
    "Number of refunds",
    "How many buyers do we have today?",
    "Takings and refunds by status",
    "Top products by units",
    "Top 0 products by units",
    "Revenue by month by month",
    "Revenue by name",
    "Revenue by note",
    "Revenue by email",
    "Revenue by gold",
    "Revenue and",
    "Revenue " + "the " * 40,
]


@on_each_engine(("question", "sql"), ANSWERABLE)
def test_answerable(any_engine, sqlite, question, sql):
    answer = ask_shop(any_engine.shop, question)
    assert (answer["route"], answer["grade"]) == ("glossary", "verified"), answer
    arrange = list if "ORDER BY" in sql else lambda rows: sorted(rows, key=str)
    assert arrange(plain(answer["rows"])) == arrange(plain(sqlite.rows(sqlite.shop, sql)))


@pytest.mark.parametrize("question", NEAR_MISSES)
def test_near_miss_steps_aside(sqlite, question):
    answer = ask_shop(sqlite.shop, question)
    assert (answer["error"]["code"], answer["rows"]) == ("needs_model", [])


def test_no_model_is_called_even_for_a_summary(sqlite, model):
    model.will_say("SELECT 1")
    answer = document(
        "ask", "--db", sqlite.shop, *SHOP_POLICY, *model.options(), "Sales last quarter"
    )
    assert (answer["route"], model.requests) == ("glossary", [])
    assert answer["interpretation"]["period"] == {
        "start": "2026-07-01",
        "end_exclusive": "2026-10-01",
    }
    assert answer["interpretation"]["metrics"][0]["name"] == "revenue"


def test_says_why_it_stepped_aside(sqlite):
    assert (
        "two ways from refunds to employees"
        in ask_shop(sqlite.shop, "Refunds by team")["error"]["message"]
    )


@pytest.fixture
def library(sqlite):
    database = sqlite.create(
        "CREATE TABLE Branches (BranchId INTEGER PRIMARY KEY, BranchName TEXT, Région TEXT);"
        "CREATE TABLE loans (id INTEGER PRIMARY KEY, branch INTEGER REFERENCES Branches, shelf TEXT, lent_on DATE);"
        "INSERT INTO Branches VALUES (1, 'Central', 'Île'), (2, 'Central', 'Nord');"
        "INSERT INTO loans VALUES (1, 1, 'Nord', '2026-01-05'), (2, 2, '2026', '2025-01-05'), (3, 2, 'a', '2026-02-05')"
    )

    def ask(question, **changes):
        metric = {"name": "Prêts", "calculation": "COUNT(*)", "table": "loans", "time": "lent_on"}
        tables = [
            {
                "name": "branches",
                "columns": [
                    {"name": "BranchName"},
                    {"name": "Région", "valid_values": ["Île", "Nord"]},
                ],
            },
            {
                "name": "loans",
                "columns": [{"name": "shelf", "valid_values": ["Nord", "2026", "a"]}],
            },
        ]
        options = write_model({"metrics": [metric | changes], "tables": tables})
        return document("ask", "--db", database, *options, "--model", "none", question)

    return ask


def test_names_are_the_models_own(library):
    assert library("PRE\u0302TS in île")["rows"] == [[1]]
    assert library("prêts by branch name")["rows"] == [["Central", 2], ["Central", 1]]


@pytest.mark.parametrize("question", ["Prêts in Nord", "Prêts in 2026"])
def test_second_reading_steps_aside(library, question):
    assert library(question)["error"]["code"] == "needs_model"


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("Accounts in US", [[1]]),
        ("show me accounts by country", [["ME", 2], ["US", 1]]),
        ("Accounts for us", []),
        ("Churned accounts", [[1]]),
        ("Churned accounts in 2026", []),
    ],
)
def test_values_that_may_mean_something_else(sqlite, question, rows):
    database = sqlite.create(
        "CREATE TABLE t (country TEXT, phase TEXT, opened DATE, churn_date DATE);"
        "INSERT INTO t VALUES ('US', 'churned', '2025-01-01', '2026-01-01'), ('ME', 'live', '2026-01-01', NULL), ('ME', 'live', '2026-01-01', NULL)"
    )
    columns = [
        {"name": "country", "valid_values": ["US", "ME"]},
        {"name": "phase", "valid_values": ["churned", "live"]},
    ]
    model = {
        "metrics": [
            {"name": "accounts", "calculation": "COUNT(*)", "table": "t", "time": "opened"}
        ],
        "tables": [{"name": "t", "columns": columns}],
    }
    assert (
        document("ask", "--db", database, *write_model(model), "--model", "none", question)["rows"]
        == rows
    )


def test_unconfirmed_definition_supports_no_answer(library):
    assert library("Prêts")["rows"] == [[3]]
    assert library("Prêts", status="infered")["error"]["code"] == "needs_model"


@pytest.mark.parametrize(
    ("earlier", "later", "is_answered"),
    [
        ("Revenue", "Orders by month", True),
        ("Revenue by month in 2025", "Orders by channel in 2026", True),
        ("Revenue in 2025", "Orders by channel", False),
        ("Revenue for gold", "Orders", False),
    ],
)
def test_earlier_turn_that_could_change_the_answer(sqlite, earlier, later, is_answered):
    assert ask_shop(sqlite.shop, earlier, "--conversation", "c")["status"] == "answered"
    assert (
        ask_shop(sqlite.shop, later, "--conversation", "c")["status"] == "answered"
    ) == is_answered
