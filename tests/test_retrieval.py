"""What a model is told about a schema that does not fit in a prompt, and the index behind that."""

import json
import re
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from harness import PROGRAM, document, querent, wait_until
from postgres import postgres_rows
from scripted_model import Raw, ScriptedModel, act, embeddings_reply


def letters(number):
    return "".join("bcdfghjklm"[int(digit)] for digit in f"{number:04}")


def filler(count=250):
    return "".join(
        f"CREATE TABLE aa_{letters(n)} (id INTEGER, kind_{letters(n)} TEXT);" for n in range(count)
    )


TABLES = """
CREATE TABLE physicians (id INTEGER PRIMARY KEY, ward TEXT);
CREATE TABLE "ShippingManifests" (id INTEGER PRIMARY KEY, grossweight REAL);
CREATE TABLE emp (id INTEGER PRIMARY KEY);
CREATE TABLE zq (id INTEGER PRIMARY KEY, place TEXT);
INSERT INTO zq VALUES (1, 'Porto Alegre'), (2, 'São Paulo');
"""
DECLINE = act("decline", "", "Not today.")


@pytest.fixture(scope="session")
def large(sqlite):
    return sqlite.create(filler() + TABLES)


def prompt_for(model, database, question, *options):
    model.will_say(DECLINE)
    run = querent("ask", "--db", database, *model.one_dialogue(), *options, question)
    assert run.status == 5, run.err
    return model.requests[0].text


def found(database, words, *options):
    report = document("describe", "--db", database, "--model", "none", *options, words)
    return [table["name"] for table in report["tables"]]


def index_files(pattern="*"):
    return sorted(Path().glob(f"**/index/*/{pattern}"))


def index_bytes():
    return b"".join(path.read_bytes() for path in index_files()).lower()


def write(name, value):
    Path(name).write_text(json.dumps(value))
    return name


@pytest.mark.parametrize(
    ("words", "table"),
    [
        ("the manifest shipped", "ShippingManifests"),
        ("weights", "ShippingManifests"),
        ("employees", "emp"),
        ("anything in porto alegre?", "zq"),
        ("Sao Paulo", "zq"),
        ('ward" OR NEAR(* ^', "physicians"),
    ],
)
def test_describe_and_ask_find_a_table_by(words, table, large, model):
    assert found(large, words)[0] == table
    assert f"TABLE {table} (" in prompt_for(model, large, words).replace('"', "")


def test_words_that_match_nothing_find_nothing(large):
    assert found(large, "walrus") == found(large, "?!") == []


def test_values_are_indexed_on_either_engine(engine):
    assert found(engine.create(filler() + TABLES), "Porto Alegre") == ["zq"]


def test_small_schema_needs_no_index_and_its_ddl_is_valid(sqlite, model, embeddings):
    prompt = prompt_for(model, sqlite.shop, "How many orders?")
    assert (index_files(), embeddings.requests) == ([], [])
    tables = re.findall(r"^CREATE TABLE .*?^\);", prompt, re.M | re.S)
    assert len(tables) > 5
    with closing(sqlite3.connect(":memory:")) as empty:
        empty.executescript("\n".join(tables))


def test_five_thousand_tables_stay_within_the_budget(sqlite, model):
    prompt = prompt_for(model, sqlite.create(filler(5000) + TABLES), "Physicians by ward")
    assert (len(prompt) < 11_500, "TABLE physicians" in prompt) == (True, True)


def test_shards_do_not_crowd_out_other_tables(sqlite, model):
    shards = "".join(f"CREATE TABLE storms_{n} (wind REAL, coast TEXT);" for n in range(400))
    database = sqlite.create(shards + filler(900) + "CREATE TABLE zz (coast TEXT);")
    prompt = prompt_for(model, database, "Wind of storms in 377 by coast")
    assert ("TABLE storms_377" in prompt, "TABLE zz" in prompt) == (True, True)


def test_index_is_private_reused_and_follows_the_schema(sqlite):
    database = sqlite.create(filler() + TABLES)
    assert found(database, "walruses") == []
    (file,) = index_files("words.db")
    first = file.stat()
    assert (first.st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert (found(database, "ward"), file.stat().st_ino) == (["physicians"], first.st_ino)
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("CREATE TABLE a_walrus (id INTEGER); DROP TABLE emp")
    assert (found(database, "walruses"), found(database, "ward")) == (["a_walrus"], ["physicians"])
    assert index_files("words.db") == [file]


def test_index_command_takes_in_new_values(sqlite):
    database = sqlite.create(filler() + TABLES)
    found(database, "ward")
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("INSERT INTO zq VALUES (3, 'Reykjavik')")
    report = document("index", "--db", database, "--model", "none")
    assert (report["relations"], report["values"], report["passages"]) == (254, 3, 0)
    assert found(database, "Reykjavik") == ["zq"]


def test_index_holds_nothing_hidden_or_personal(sqlite, embeddings):
    database = sqlite.create(
        filler()
        + """CREATE TABLE vault (item TEXT); INSERT INTO vault VALUES ('qexcluded'), ('qexcluded');
        CREATE TABLE customers (name TEXT, email TEXT, note TEXT, creed TEXT, tier TEXT);
        INSERT INTO customers VALUES ('Qperson', 'qsecret', 'qmail@example.com', 'qmarked', 'qplain');
        INSERT INTO customers SELECT * FROM customers;"""
    )
    querent("index", "--db", database, "--exclude", "vault")
    assert b"qmarked" in index_bytes()
    columns = [{"name": "creed", "sensitive": True}]
    write("m.yaml", {"tables": [{"name": "customers", "columns": columns}]})
    assert found(database, "qplain", "--exclude", "vault", "--semantic", "m.yaml") == ["customers"]
    assert found(database, "qmarked", "--exclude", "vault", "--semantic", "m.yaml") != ["customers"]
    (words,) = index_files("words.db")
    with closing(sqlite3.connect(words)) as index:
        terms = []
        for field in ("names", "bodies", "stored_values"):
            index.execute(
                f"CREATE VIRTUAL TABLE temp.v_{field} USING fts5vocab(main, {field}, row)"
            )
            terms += [term for (term,) in index.execute(f"SELECT term FROM v_{field}")]
    held = " ".join(terms).encode() + index_bytes()
    assert "qplain" in terms
    for word in (b"vault", b"qexclud", b"qperson", b"qsecret", b"qmail", b"qmark", b"creed"):
        assert word not in held


def test_each_role_has_its_own_index(postgres):
    owner = postgres.create(
        filler()
        + TABLES
        + """CREATE ROLE index_reader LOGIN PASSWORD 'pw';
        GRANT SELECT ON ALL TABLES IN SCHEMA public TO index_reader;
        ALTER TABLE zq ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON zq USING (id = 2);"""
    )
    reader = re.sub(r"//([^@/]*@)?", "//index_reader:pw@", owner, count=1)
    assert postgres_rows(reader, "SELECT id FROM zq") == [(2,)]
    assert (found(owner, "Porto Alegre"), found(reader, "Porto Alegre")) == (["zq"], [])
    assert len(index_files("words.db")) == 2


def test_processes_share_one_build(large):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: found(large, "ward"), range(6))) == [["physicians"]] * 6
    assert [path.name for path in index_files()] == ["words.db", "words.db.lock"]


@pytest.mark.parametrize("keep", [0, 100, 20_000])
def test_damaged_files_are_made_again(keep, large, embeddings):
    found(large, "doctors")
    for path in index_files("*.db"):
        path.write_bytes(path.read_bytes()[:keep] + b"rubbish" * 1000)
    (index_files("words.db")[0].parent / "words.db.part").write_text("left by a kill")
    assert found(large, "doctors")[0] == "physicians"
    assert index_files("*.part") == []


def test_without_a_usable_cache_it_says_so_and_still_ranks(large, tmp_path):
    (tmp_path / "home").write_text("a file, not a folder")
    run = querent("describe", "--db", large, "wards")
    assert ("physicians" in run.out, "Searching without the index" in run.err) == (True, True)
    assert querent("index", "--db", large).status == 1


def test_metrics_and_examples_are_ranked_and_bring_their_tables(large, model):
    metrics = [
        {"name": f"tally_{letters(n)}", "calculation": "COUNT(*)", "table": f"aa_{letters(n)}"}
        for n in range(200)
    ]
    metrics.append({"name": "footprint", "calculation": "COUNT(place)", "table": "zq"})
    examples = [{"question": f"Which {letters(n)} came?", "sql": "SELECT 1"} for n in range(3000)]
    examples.append({"question": "Who was hired?", "sql": "SELECT id FROM emp"})
    write("m.yaml", {"metrics": metrics, "examples": examples})
    prompt = prompt_for(model, large, "Our footprint, and hiring", "--semantic", "m.yaml")
    assert all(part in prompt for part in ("- footprint =", "TABLE zq", "hired?", "TABLE emp"))
    assert not any(part in prompt for part in ("tally_", "came?"))


def test_declared_joins_bring_the_table_between(sqlite, model):
    database = sqlite.create(filler() + TABLES + "CREATE TABLE zx (a INTEGER, b INTEGER);")
    joins = [
        {"left": "zx", "right": "physicians", "on": "zx.a = physicians.id"},
        {"left": "zx", "right": "emp", "on": "zx.b = emp.id"},
        {"left": "zq", "right": "aa_bdgl", "on": "zq.id = aa_bdgl.id"},
    ]
    write("m.yaml", {"joins": joins})
    prompt = prompt_for(model, database, "Employees for each physician", "--semantic", "m.yaml")
    assert ("TABLE zx" in prompt, "zx.b = emp.id" in prompt, "aa_bdgl" in prompt) == (
        True,
        True,
        False,
    )


def test_without_keys_the_names_of_columns_link_tables(sqlite, model):
    database = sqlite.create(
        filler() + "CREATE TABLE zoos (area REAL); CREATE TABLE zy (zoo_id INT, CountryID INT);"
        "CREATE TABLE zz (fish_id INT); CREATE TABLE countries (id INT);"
    )
    prompt = prompt_for(model, database, "area")
    assert ("TABLE zy" in prompt, "TABLE zz" in prompt) == (True, False)


def embed(request):
    """Texts about medicine point one way, and all others another."""
    return embeddings_reply(
        [
            [3, 0] if re.search("doctor|physician", text) else [0, 2]
            for text in request.body["input"]
        ]
    )


@pytest.fixture
def embeddings():
    with ScriptedModel() as server:
        server.will_say(embed)
        settings = {"model": "openai:vec", "base_url": f"{server.url}/v1", "api_key": "k-1"}
        write("querent.yaml", {"embeddings": settings})
        yield server


def texts_sent(server):
    return [text for request in server.requests for text in request.body["input"]]


def test_vectors_find_a_synonym_for_ask_search_and_describe(large, model, embeddings):
    assert "TABLE physicians" in prompt_for(model, large, "How many doctors?")
    first = embeddings.requests[0]
    assert (first.path, first.body["model"]) == ("/v1/embeddings", "vec")
    assert first.headers["authorization"] == "Bearer k-1"
    assert index_files("vectors-*.db")[0].parts[0] == ".querent"
    embeddings.requests.clear()
    assert found(large, "doctors") == ["physicians"]
    model.will_say(act("search", "", "doctors"), DECLINE)
    querent("ask", "--db", large, *model.one_dialogue(), "Who is there?")
    assert "physicians" not in model.requests[0].text
    assert "TABLE physicians" in model.requests[1].last_message
    assert texts_sent(embeddings) == ["doctors", "Who is there?", "doctors"]


def test_vectors_rank_examples_of_a_small_schema(sqlite, model, embeddings):
    examples = [{"question": q, "sql": "SELECT 1"} for q in ("aa", "bb", "cc", "physicians", "dd")]
    write("m.yaml", {"examples": examples})
    prompt = prompt_for(model, sqlite.shop, "doctors", "--semantic", "m.yaml")
    assert "team:\n- physicians\n  SELECT 1\nQuestion" in prompt


def test_only_what_changed_is_embedded_again(sqlite, embeddings):
    database = sqlite.create(filler() + TABLES)
    found(database, "doctors")
    embeddings.requests.clear()
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("ALTER TABLE emp ADD COLUMN doctorate TEXT")
    assert set(found(database, "physician on call")) == {"physicians", "emp"}
    assert texts_sent(embeddings) == ["physician on call", "emp: id, doctorate"]


def test_vectors_of_what_became_sensitive_are_erased(sqlite, embeddings):
    def count():
        with closing(sqlite3.connect(*index_files("vectors-*.db"))) as vectors:
            return vectors.execute("SELECT COUNT(*) FROM vectors").fetchone()[0]

    database = sqlite.create(filler() + TABLES + "INSERT INTO physicians VALUES (1, 'A'), (2, 'A')")
    found(database, "doctors")
    before = count()
    assert "physicians ward: A" in texts_sent(embeddings)
    write("querent.yaml", {"embeddings": "none"})
    columns = [{"name": "ward", "sensitive": True}]
    write("m.yaml", {"tables": [{"name": "physicians", "columns": columns}]})
    assert found(database, "ward", "--semantic", "m.yaml") == []
    assert count() == before - 2


def test_describe_uses_named_embeddings_on_a_small_schema(sqlite, embeddings):
    assert found(sqlite.create(TABLES), "doctors") == ["physicians"]


def test_a_few_wide_tables_share_all_the_room(sqlite, model):
    columns = ", ".join(f"column_{n} INTEGER" for n in range(400))
    database = sqlite.create("".join(f"CREATE TABLE {name} ({columns});" for name in "abcd"))
    prompt = prompt_for(model, database, "Anything?")
    assert prompt.count("more columns are not shown") == 4


def test_embedding_resumes_after_a_kill(large, embeddings):
    released = threading.Event()
    embeddings.will_say(embed, embed, embed, lambda request: released.wait(20) and embed(request))
    with subprocess.Popen([PROGRAM, "index", "--db", large]) as indexing:
        wait_until(lambda: len(embeddings.requests) == 4)
        indexing.kill()
    released.set()
    stored = {text for request in embeddings.requests[1:3] for text in request.body["input"]}
    embeddings.will_say(embed)
    assert found(large, "doctors") == ["physicians"]
    assert (len(stored), stored & set(texts_sent(embeddings))) == (128, set())


def test_index_notices_another_model_under_the_same_name(large, embeddings):
    found(large, "doctors")
    embeddings.will_say(lambda request: embeddings_reply([[1, 2, 3]] * len(request.body["input"])))
    assert "querent index" in querent("describe", "--db", large, "doctors").err
    assert querent("index", "--db", large).status == 0
    assert querent("describe", "--db", large, "doctors").err == ""


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(401, {"error": {"message": "k-1 is wrong"}}), "did not accept the API key"),
        (Raw(503, "busy", {"Retry-After": "0"}), "HTTP 503"),
        (Raw(200, "<html>"), "one embedding for each text"),
        (embeddings_reply([["x"]]), "one embedding for each text"),
        (Raw(200, {"data": [{"index": -1, "embedding": [1]}]}), "one embedding for each text"),
    ],
)
def test_failing_endpoint_is_said_and_words_stand_alone(reply, cause, large, model, embeddings):
    embeddings.will_say(reply)
    model.will_say("SELECT COUNT(*) FROM physicians")
    run = querent("ask", "--db", large, *model.one_dialogue(), "How many physicians?")
    assert (run.status, "TABLE physicians" in model.requests[0].text) == (0, True)
    assert (run.err.count("by words alone"), cause in run.err, "k-1" in run.err) == (1, True, False)
    forced = querent("index", "--db", large)
    assert (forced.status, cause in forced.err) == (1, True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("openai:vec", "needs an API key"),
        ("anthropic:vec", "no embedding models"),
        ({"provider": "openai", "model": "vec", "api_key": "${UNSET_KEY}"}, "UNSET_KEY"),
    ],
)
def test_wrong_settings_matter_only_where_embeddings_do(settings, cause, large):
    write("querent.yaml", {"embeddings": settings})
    assert querent("sql", "--db", large, "SELECT 1").status == 0
    assert cause in querent("describe", "--db", large, "wards").err
    assert querent("index", "--db", large).status == 3


def test_unknown_setting_is_named(large):
    write("querent.yaml", {"embeddings": {"modle": "x"}})
    run = querent("index", "--db", large)
    assert (run.status, "querent.yaml:1" in run.err, "model" in run.err) == (3, True, True)
