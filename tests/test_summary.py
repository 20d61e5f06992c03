"""Summaries: what is filled in, what never reaches the user, and what the model is shown."""

import re

import pytest

from explaining import (
    BY_BOTH,
    BY_MONTH,
    BY_REGION,
    NOW,
    SALES,
    explain,
    says,
    script,
    wants_summary,
)
from harness import document, querent
from scripted_model import Raw

TOP = BY_REGION + " LIMIT 3"
BEST = BY_REGION + " LIMIT 1"
EACH = "SELECT month, id, amount FROM sales ORDER BY id"
ONE = "SELECT SUM(amount) AS revenue FROM sales"


@pytest.fixture(scope="module")
def sales(engine):
    return engine.create(SALES)


def summary_requests(model):
    return [request for request in model.requests if wants_summary(request)]


def notes(answer):
    return [finding for finding in answer["findings"] if finding["check"] == "summary"]


def summarize(database, model, sql, sentence, question="How are sales?"):
    """In the sentence, <total> stands for a reference to the first fact of that kind."""
    if "<" in sentence:
        facts = explain(database, model, sql, "", "--no-summary", command="analyze")["facts"]
        ids = {fact["kind"]: fact["id"] for fact in reversed(facts)}
        sentence = re.sub(r"<(\w+)>", lambda kind: f"{{{ids[kind[1]]}}}", sentence)
    return explain(database, model, sql, says(sentence), question=question)


def test_claims_give_evidence_and_offsets(sales, model):
    reply = says("{r4c1} sold {r4c2}.", "It made 999 sales.", "{r1c1} has the highest revenue")
    answer = explain(sales, model, BY_REGION, reply)
    summary = answer["summary"]
    assert summary == "Île Ouest sold 30.00. North has the highest revenue."
    first, second = answer["claims"]
    assert [summary[claim["start"] : claim["end"]] for claim in answer["claims"]] == [
        first["text"],
        second["text"],
    ]
    assert [summary[v["start"] : v["end"]] for v in first["values"]] == ["Île Ouest", "30.00"]
    assert first["evidence"] == [{"row": 3, "column": 0}, {"row": 3, "column": 1}]
    kinds = {fact["id"]: fact["kind"] for fact in answer["facts"]}
    assert kinds[second["evidence"][-1]["fact"]] == "highest"
    assert answer["receipt"]["model_calls"] == len(model.requests)
    assert not notes(answer)


@pytest.mark.parametrize(
    ("sql", "sentence", "expected"),
    [
        (ONE, "Revenue was {r1c1}.", "Revenue was 1,615.30."),
        (BY_REGION, "North sold {r1c2}.", "North sold 1,000.30."),
        (BY_REGION, "{r1c1} holds <share>% of <total>.", "North holds 61.9% of 1,615.30."),
        (BY_REGION, "The median is <median>.", "The median is 160."),
        (BY_MONTH, "Revenue rose by <change> in {r4c1}.", "Revenue rose by 455.00 in 2026-11."),
        (BY_REGION, "{r1c1} leads with {r1c2}, followed by {r2c1} with {r2c2} and {r3c1}.", None),
        (BY_REGION, "{r1c1} is highest and {r5c1} is lowest.", None),
        (BY_REGION, "The top regions are {r1c1}, {r2c1} and {r3c1}.", None),
        (BY_REGION, "{r3c1} has the most orders, {r3c3}.", None),
        (BY_REGION, "{r2c1} sold more than {r3c1}.", None),
        (BY_REGION, "Total revenue is <total>, led by {r1c1}.", None),
        (BY_MONTH, "Revenue rose from {r1c2} in {r1c1} to {r4c2} in {r4c1}.", None),
        (BY_MONTH, "Revenue rose to {r4c2} in {r4c1} from {r3c2} in {r3c1}.", None),
        (BY_MONTH, "Revenue grew and peaked in {r4c1}.", None),
        (BY_BOTH, "{r4c1} fell from {r4c3} in {r4c2} to {r5c3} in {r5c2}.", None),
        (BEST, "{r1c1} has the highest revenue, at {r1c2}.", None),
        (EACH, "Sale {r3c2} has the highest amount.", None),
        (BY_REGION, "{r1c1} accounts for most of the revenue.", None),
        (BY_REGION, "{r1c1} sold {r1c2}, more than {r2c1} with {r2c2}.", None),
        (BY_REGION, "{r5c1} is the quietest.", None),
        (BY_REGION, "Revenue ranges from {r5c2} for {r5c1} to {r1c2} for {r1c1}.", None),
        (BY_REGION, "Revenue adds up to <total>.", None),
        (BY_MONTH, "Revenue rose sharply in {r4c1} to {r4c2}.", None),
        (TOP, "Together these sold <subtotal>.", None),
    ],
)
def test_sound_sentences_are_filled(sales, model, sql, sentence, expected):
    answer = summarize(sales, model, sql, sentence)
    assert answer["summary"], notes(answer)
    assert answer["summary"] == (expected or answer["summary"])
    cited = {item.get("fact") for item in answer["claims"][0]["evidence"]} - {None}
    assert cited <= {fact["id"] for fact in answer["facts"]}


OWN, LABEL, AGAINST, MISNAMED = "model's own", "label of its own row", "bear out", "that it is not"
DIFFERENCE = "as a difference"


@pytest.mark.parametrize(
    ("sql", "sentence", "reason"),
    [
        (BY_REGION, "{r1c1} sold 1,000.30.", OWN),
        (BY_REGION, "{r1c1} had three orders.", OWN),
        (BY_REGION, "{r2c1} has no revenue.", OWN),
        (BY_REGION, "{r1c1} has an average revenue of {r1c2}.", MISNAMED),
        (BY_REGION, "{r1c1} and {r2c1} have the same revenue.", AGAINST),
        (BY_MONTH, "Revenue rose every month from {r1c1} to {r4c1}.", AGAINST),
        (BY_REGION, "{r1c1} sold twice as much as {r2c1}.", OWN),
        (BY_REGION, "{r1c1} sold ½ of it.", OWN),
        (BY_REGION, "{r1c1} sold ٣.", OWN),
        (BY_REGION, "{r1c1} sold {r1c2}k.", "alters"),
        (BY_REGION, "{r1c1} sold -{r1c2}.", "alters"),
        (BY_REGION, "{r1c1} holds {r1c2}%.", "alters"),
        (BY_REGION, "{r1c1} sold {r99c2}.", "does not exist"),
        (BY_REGION, "{r1c1} sold {f0}.", "does not exist"),
        (BY_REGION, "Sales look fine.", "refers to nothing"),
        (BY_REGION, "{r1c1} did well, as did Atlantis.", "neither the question"),
        (BY_REGION, "South sold {r1c2}.", LABEL),
        (BY_REGION, "île ouest sold {r1c2}, like {r1c1}.", LABEL),
        (BY_REGION, "Atlantis sold {r1c2}.", LABEL),
        (BY_REGION, "{r2c1} sold {r1c2}.", LABEL),
        (BY_REGION, "{r1c1} sold {r2c2} and {r2c1} sold {r1c2}.", LABEL),
        (BY_REGION, "For {r1c1}, revenue was <total>.", LABEL),
        (BY_REGION, "{r1c1} holds <concentration>.", LABEL),
        (BY_BOTH, "{r1c1} sold {r3c3}.", LABEL),
        (BY_MONTH, "Revenue rose by <overall_change> in {r4c1}.", LABEL),
        (BY_REGION, "{r1c1} had {r1c3} in revenue.", MISNAMED),
        (BY_REGION, "The average is <total>.", MISNAMED),
        (TOP, "Total revenue is <subtotal>.", MISNAMED),
        (BY_REGION, "{r2c1} has the highest revenue.", AGAINST),
        (BY_REGION, "{r2c1} and {r1c1} have the highest revenue.", AGAINST),
        (BY_REGION, "{r1c1} has the most orders.", AGAINST),
        (BY_REGION, "{r6c1} has the lowest revenue.", AGAINST),
        (BY_REGION, "{r1c1} does not have the highest revenue.", AGAINST),
        (BY_REGION, "{r1c1} leads, followed by {r3c1}.", AGAINST),
        (BY_REGION, "{r3c1} sold more than {r2c1}.", AGAINST),
        (BY_REGION, "Revenue rose for {r1c1}.", AGAINST),
        (BY_REGION, "{r2c1} is an outlier.", AGAINST),
        (TOP, "{r3c1} has the lowest revenue.", AGAINST),
        (EACH, "{r3c1} has the highest amount.", AGAINST),
        (BEST, "{r1c1} has the lowest revenue.", AGAINST),
        (BY_MONTH, "Revenue fell by <change> in {r4c1}.", AGAINST),
        (BY_MONTH, "Revenue rose by {r4c2} in {r4c1}.", AGAINST),
        (BY_MONTH, "Revenue fell in {r5c1}.", AGAINST),
        (BY_MONTH, "Revenue dropped from {r4c2} in {r4c1} to {r5c2} in {r5c1}.", AGAINST),
        (BY_MONTH, "Revenue fell from {r4c1} to {r1c1}.", AGAINST),
        (BY_MONTH, "{r5c1} was the weakest month.", AGAINST),
        (BY_BOTH, "{r4c1} rose in {r5c2}.", AGAINST),
        (BY_REGION, "{r1c1} has {r1c2} more revenue than {r2c1}.", DIFFERENCE),
        (BY_REGION, "{r2c1} has {r2c2} less revenue than {r1c1}.", DIFFERENCE),
        (BY_REGION, "{r3c1} is {r3c3} orders ahead of {r2c1}.", DIFFERENCE),
        (BY_REGION, "{r1c1} leads by about {r1c2}.", DIFFERENCE),
        (BY_REGION, "{r1c1} has a lead of {r1c2}.", DIFFERENCE),
        (BY_MONTH, "{r4c1} had {r4c2} more revenue than {r3c1}.", DIFFERENCE),
        (BY_MONTH, "Revenue was up {r4c2} in {r4c1}.", DIFFERENCE),
        (BY_MONTH, "{r4c1} saw an increase of {r4c2}.", DIFFERENCE),
        (BY_REGION, "{r1c1} is the quietest.", AGAINST),
        (BY_REGION, "{r1c1} is the sleepiest.", AGAINST),
        (BY_REGION, "{r1c1} is the most sluggish.", AGAINST),
        (BY_REGION, "{r1c1} is sleepier.", AGAINST),
        (BY_REGION, "{r1c1} has thinner sales than {r2c1}.", AGAINST),
        (BY_REGION, "{r2c1} sold as much as {r1c1}.", AGAINST),
        (BY_REGION, "{r3c1} accounts for most of the orders.", AGAINST),
        (BY_REGION, "{r1c1} accounts for nearly all revenue.", AGAINST),
        (BY_REGION, "{r1c1} accounts for all of the revenue.", AGAINST),
        (BY_MONTH, "Revenue accelerated to {r5c2} in {r5c1}.", AGAINST),
        (BY_MONTH, "Revenue eased slightly in {r5c1} to just {r5c2}.", AGAINST),
        (BY_MONTH, "Revenue cratered in {r5c1}.", AGAINST),
        (BY_MONTH, "Revenue in {r4c1} was <change>.", "without its direction"),
    ],
)
def test_unsound_sentences_never_show(sales, model, sql, sentence, reason):
    answer = summarize(sales, model, sql, sentence)
    assert (answer["summary"], answer["claims"]) == (None, [])
    assert reason in notes(answer)[0]["message"]


def test_note_copied_from_the_prompt_is_dropped(sales, model):
    answer = summarize(sales, model, BY_REGION, "{r4c1} sold {r4c2}. [{r4c2}=999]")
    assert answer["summary"] == "Île Ouest sold 30.00."


def test_the_questions_own_numbers_and_terms_may_be_restated(sales, model):
    assert summarize(sales, model, ONE, "In 2026 it was {r1c1}.", "Revenue in 2026?")["summary"]
    assert not summarize(sales, model, ONE, "In 2025 it was {r1c1}.", "Revenue in 2026?")["summary"]
    assert not summarize(sales, model, TOP, "{r1c1} has 3 orders.", "Top 3 regions?")["summary"]
    assert summarize(sales, model, TOP, "Of the three, {r1c1} leads.", "Top 3 regions?")["summary"]
    for question, sound, unsound in (
        ("Which sold more?", "{r1c1} sold more.", "{r2c1} sold more."),
        (
            "Which sold more than 1,000?",
            "{r1c1} sold more than 1,000.",
            "{r2c1} sold more than 1,000.",
        ),
    ):
        assert summarize(sales, model, BY_REGION, sound, question)["summary"]
        assert not summarize(sales, model, BY_REGION, unsound, question)["summary"]
    largest = "SELECT MAX(amount) AS m FROM sales"
    assert summarize(sales, model, largest, "The highest is {r1c1}.", "Largest sale?")["summary"]
    assert not summarize(sales, model, largest, "The lowest is {r1c1}.", "Largest sale?")["summary"]


@pytest.mark.parametrize("sql", [BY_REGION, BY_MONTH, BY_BOTH, TOP, BEST, ONE])
def test_a_model_may_copy_any_fact(sales, model, sql):
    explain(sales, model, sql, says())
    offered = re.findall(r"^- (.*?)(?: \[.*\])?$", summary_requests(model)[0].last_message, re.M)
    assert offered
    for wording in offered:
        answer = explain(sales, model, sql, says(wording), command="analyze")
        assert answer["summary"] in [fact["sentence"] for fact in answer["facts"]], (
            wording,
            notes(answer),
        )


@pytest.mark.parametrize(
    "reply", [Raw(400, {"error": {"message": "no"}}), ONE, says(), '{"sentences": [1', "It is 12."]
)
def test_the_answer_stands_without_a_summary(sales, model, reply):
    answer = explain(sales, model, BY_REGION, reply)
    assert (answer["exit"], answer["error"], answer["summary"]) == (0, None, None)
    assert answer["rows"]
    assert answer["facts"]
    assert [note["severity"] for note in notes(answer)] == ["note"]
    assert len(summary_requests(model)) == 1


def test_a_reply_is_found_in_a_fence_and_held_to_four_sentences(sales, model):
    reply = says(*(f"{{r{row}c1}} sold {{r{row}c2}}." for row in (1, 1, 2, 3, 4, 5)))
    answer = explain(sales, model, BY_REGION, f"<think>{{hm}}</think>```json\n{reply}\n```")
    assert [claim["values"][0]["row"] for claim in answer["claims"]] == [0, 1, 2, 3]


def test_when_no_summary_is_asked_for(sales, model):
    for sql, options in ((ONE, ["--no-summary"]), ("SELECT id FROM sales WHERE id > 99", [])):
        answer = explain(sales, model, sql, says("It is {r1c1}."), *options)
        assert (answer["summary"], notes(answer), summary_requests(model)) == (None, [], [])
    answer = document("sql", "--db", sales, *model.options(), ONE)
    assert (answer["summary"], answer["claims"], summary_requests(model)) == (None, [], [])


def test_private_values_are_filled_but_never_shown_to_the_model(engine, model):
    database = engine.create("""
        CREATE TABLE users (full_name TEXT, note TEXT, salary INTEGER);
        INSERT INTO users VALUES ('Ann Private', 'ann@example.com', 77123), ('Bo {r1c3}', 'x', 66456);
    """)
    reply = says("{r1c1} ({r1c2}) earns {r1c3}.", "{r2c1} has the lowest salary.")
    answer = explain(database, model, "SELECT * FROM users", reply)
    assert answer["summary"] == (
        "Ann Private (ann@example.com) earns 77,123. Bo {r1c3} has the lowest salary."
    )
    assert not re.search("Ann|@|123|456", summary_requests(model)[0].text)


def test_the_prompt_is_bounded(sales, model):
    columns = ", ".join(f"i * {n} AS measure_{n}" for n in range(1, 40))
    sql = (
        "WITH RECURSIVE t (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM t WHERE i < 900) "
        f"SELECT '{'long ' * 100}' || i AS label, {columns} FROM t"
    )
    explain(sales, model, sql, says())
    assert len(summary_requests(model)[0].text) < 6500


@pytest.mark.parametrize("style", ["table", "markdown", "csv"])
def test_rendering(sales, model, style):
    script(model, BY_REGION, says("{r1c1} sold {r1c2}."))
    for command in ("ask", "analyze"):
        run = querent(command, "--db", sales, *model.options(), *NOW, "--format", style, "Sales?")
        prose = run.err if style == "csv" else run.out
        assert "North sold 1,000.30." in prose
        assert ("- The highest revenue is" in prose) == (command == "analyze")
        assert style != "csv" or "sold" not in run.out
