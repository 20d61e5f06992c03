"""CSV and Parquet files as people save them: the right values, or a message that names the cause."""

import gzip
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from harness import document, querent, refusal_of, rows_of, run_sql
from serving import Mcp

CLEAN = "name,day,amount\nAnn,2024-01-15,1234.50\nJosé,2024-02-03,20.25\nBo,2024-03-28,-7.10\n"
ROWS = [
    ["Ann", "2024-01-15", "1234.50"],
    ["José", "2024-02-03", "20.25"],
    ["Bo", "2024-03-28", "-7.10"],
]
HEADER, BODY = CLEAN.split("\n", 1)


def save(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def save_parquet(path, select):
    duckdb.sql(f"COPY ({select}) TO 'written.parquet'")
    return save(path, Path("written.parquet").read_bytes())


def save_all(contents):
    """A folder with a file for each case, which is far quicker to load than each alone."""
    for name, content in contents.items():
        save(f"cases/{name}.csv", content)
    return "cases"


def rows_by_table(folder, names, columns):
    sql = " UNION ALL ".join(f"SELECT '{name}', {columns} FROM {name}" for name in names)
    found = {name: [] for name in names}
    for name, *row in rows_of(folder, sql):
        found[name].append(row)
    return found


def tables_of(database):
    return {table["name"]: table for table in document("describe", "--db", database)["tables"]}


def failure_of(database, sql, *arguments):
    answer = run_sql(database, sql, *arguments)
    assert answer["status"] != "answered", answer["rows"]
    return f"{answer['error']['message']} {answer['error']['hint']}"


def column_file(values, name="v", separator=","):
    return f"k{separator}{name}\n" + "".join(f'row{separator}"{value}"\n' for value in values)


def grouped(subtotal):
    north, south = subtotal.format("Nord"), subtotal.format("Süd")
    return f"Region;Rep;n\nNord;A;10\nNord;B;20\n{north};;30\nSüd;C;5\nSüd;D;7\n{south};;12\n"


def test_every_way_of_saving_a_table_gives_the_same_rows():
    european = CLEAN.replace(",", ";").replace(".", ",")
    forms = {
        "bom": "\ufeff" + CLEAN,
        "utf16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "utf16_be": ("\ufeff" + CLEAN).encode("utf-16-be"),
        "gzipped": gzip.compress(CLEAN.encode()),
        "decomposed": CLEAN.replace("é", "e\u0301"),
        "cr": CLEAN.replace("\n", "\r"),
        "mixed_ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
        "pipes": CLEAN.replace(",", "|"),
        "european": european,
        "european_title": "Sales, 2024\nBerlin, Paris\n" + european,
        "sep_line": "sep=^\n" + CLEAN.replace(",", "^"),
        "padded": CLEAN.replace(",", " ,  ").replace("2024-01-15", '"2024-01-15"'),
        "title": "Sales,,\n,,\n" + CLEAN,
        "details": "Report,Sales\nExported,2024-04-01\n\n" + CLEAN,
        "group_names": "Who,Order,Order\n" + CLEAN,
        "empty_rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
        "trailing_commas": CLEAN.replace("\n", ",,\n"),
        "trailing_in_rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
        "short_rows": HEADER + ",note\n" + BODY,
        "repeated_header": CLEAN.replace("Bo,", f"\ufeff{HEADER}\nBo,"),
        "total": CLEAN + "Total,,1247.65\n",
        "bare_total": CLEAN + ",,1247.65\n",
        "subtotals": CLEAN.replace("Bo,", "East total,,1254.75\nBo,")
        + "West total,,-7.10\nGrand Total,,1247.65\n",
        "footnotes": CLEAN + "\nTOTAL:,,1247.65\nSource: the ledger,,\n(3 rows)\n",
    }
    found = rows_by_table(save_all(forms), forms, "name, day, amount")
    assert found == dict.fromkeys(forms, ROWS)
    assert "line 5" in tables_of("cases")["total"]["description"]


def test_shapes_of_table():
    shapes = {
        "names": (' Id ,,id,"Unit\nprice",id_2,\n1,a,2,3,4,\n', "Id,column_2,id_3,Unit price,id_2"),
        "years": ("region,2023,2024\nNorth,5,6\n", "region,2023,2024"),
        "header_only": ("a,b\n", "a,b"),
        "one_column": ("city\nParis\nOslo; Norway\nRome\n", "city"),
        "only_text": ("Staff\n\nname,city\nAnn,Oslo\nBo,Rome\n", "name,city"),
        "tags": ("name,tags\nAnn,a|b\nBo,c|d\n", "name,tags"),
    }
    tables = tables_of(save_all({name: text for name, (text, _) in shapes.items()}))
    assert {name: ",".join(c["name"] for c in tables[name]["columns"]) for name in tables} == {
        name: columns for name, (_, columns) in shapes.items()
    }


def test_text_is_kept_and_rows_are_not_taken_for_totals():
    text = 'name,n\nTotal,500\n"a ""b"",\r\nc",2\n"Big" deal,4\n5" pipe,8\nNA,9\nTotal Wine,7\n'
    assert rows_of(save("t.csv", text), "SELECT name FROM t") == [
        [name] for name in ("Total", 'a "b",\nc', '"Big" deal', '5" pipe', "NA", "Total Wine")
    ]


def test_numbers_that_add_up_by_chance_are_no_totals():
    counts = {
        "ids": ("id,note\n1,a\n2,b\n3,\n", 3),
        "notes": ("k,n,note\na,1,x\nb,2,x\nc,3,\nd,4,x\ne,1,\nf,2,x\ng,7,\nh,1,x\n", 8),
        "shoes": ("make,price\nNike,80\nNew Balance,80\nPuma,70\n", 3),
        "ratings": ("rating,n\nGood,5\nAverage,5\nPoor,10\n", 3),
        "companies": ("name,sites,sales\nShell,1,500\nTotal,1,700\nEni,4,90\n", 3),
        "double_spaced": ("k,size\n\na,XL\n\nb,S\n\nc,8\n\nd,9\n\ne,12\n", 5),
        "pivoted": ("a,b,n\nx,p,1\nx,q,2\nx,Total,3\ny,p,4\ny,Total,4\n", 3),
    }
    folder = save_all({name: text for name, (text, _) in counts.items()})
    assert rows_by_table(folder, counts, "count(*)") == {
        name: [[count]] for name, (_, count) in counts.items()
    }


def test_totals_are_known_in_other_languages():
    labels = {
        "de": ("{} Ergebnis", "Gesamtergebnis"),
        "fr": ("Total {}", "Total général"),
        "it": ("{} Totale", "Totale complessivo"),
        "nl": ("Totaal {}", "Eindtotaal"),
        "sv": ("{} Summa", "Totalsumma"),
        "ru": ("{} Итог", "ОБЩИЙ ИТОГ"),
        "ja": ("{} 集計", "総計"),
    }
    files = {f"t_{name}": grouped(sub) + f"{grand};;42\n" for name, (sub, grand) in labels.items()}
    files["no_grand_total"] = grouped("{} Ergebnis")
    found = rows_by_table(save_all(files), files, "count(*), sum(n)")
    assert found == {name: [[4, 42]] for name in files}


def test_balances_are_not_summed_unnoticed():
    def statement(*rows):
        return "day,what,n\n" + "".join(f"2026-01-02,{row}\n" for row in rows)

    opening, shop, pay = "Opening balance,1000", "Shop,-20", "Pay,500"
    sums = {
        "closed": (statement(opening, shop, pay, "Closing balance,1480"), 1480),
        "dated": (statement(shop, pay, "ENDING BALANCE as of 31 Jan,480"), 480),
        "paged": (statement(shop, pay, "Carried forward,480", "Balance b/f,480", shop), 460),
        "apart": ("what,n,Balance\nOpening balance,,90\nShop,-20,70\nClosing balance,,70\n", -20),
    }
    refused = {
        "unequal": statement(shop, pay, "Closing balance,1480"),
        "newest_first": statement("Closing balance,1480", pay, shop, opening),
        "same_year": "what,year,n\nOpening balance,2026,5\nOpening balance,2026,7\n",
        "two_accounts": statement(opening, shop, "Opening balance,70", pay),
    }
    folder = save_all({name: text for name, (text, _) in sums.items()} | refused)
    assert rows_by_table(folder, sums, "sum(n)") == {name: [[n]] for name, (_, n) in sums.items()}
    for name in refused:
        assert "balance among its amounts" in failure_of(folder, f"SELECT sum(n) FROM {name}")
    tables = tables_of(folder)
    assert "line 5. Line 2 is an opening balance" in tables["closed"]["description"]
    assert "opening balance" in tables["closed"]["columns"][2]["description"]
    assert not tables["apart"].get("description")


def test_descriptions_say_how_numbers_were_read():
    save("t.csv", "Discount %,amount\n12%,$5.00 CR\n5%,$2.00 DR\n")
    shown = " ".join(querent("describe", "--db", "t.csv").out.split())
    assert "12% is 0.12, so over 10% is > 0.1" in shown
    assert "In $. CR is positive and DR is negative." in shown


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (CLEAN.encode("cp1252"), 'line 3 of "t.csv" is not UTF-8'),
        (CLEAN.encode("utf-16-le"), "is not UTF-8"),
        (b"PK\x03\x04 and so on", "Excel workbook"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (BODY, "where the names of the columns should be"),
        (CLEAN.replace("José", '"José'), 'line 3 of "t.csv" opens a quote'),
        (CLEAN.replace("1234.50", "1,234.50"), "has 4 fields, but the header on line 1 has 3"),
        ("a,n,note\nx,1,234.50,\ny,2,\nz,3,\n", 'line 2 of "t.csv" has 4 fields'),
        (CLEAN.replace(",2024-02-03", ""), 'line 3 of "t.csv" has 2 fields'),
        ("name\nLee, Ann\nChen, Bo\n", "has 2 fields"),
        (CLEAN + "Total,,99\n", 'line 5 of "t.csv" may be a total'),
        ("k,n\na,1\nb,20\nc,300\nWorld,321\n", "may be a total"),
        (grouped("{} xyz"), 'line 4 of "t.csv" looks like a subtotal'),
        (grouped("Both"), 'line 4 of "t.csv" looks like a subtotal'),
        (grouped(""), 'line 4 of "t.csv" looks like a subtotal'),
        (grouped("Both") + "Gesamtergebnis;;42\n", 'line 4 of "t.csv" looks like a subtotal'),
        ("a,b,n\nx,p,1\nx,q,2\nx all,,3\ny,p,9\n", "looks like a subtotal"),
        ("a,b,n,m\nx,p,1,5\nx,q,2,6\nBoth,,3,11\ny,p,9,1\n", "looks like a subtotal"),
        ("k,n\nNorth,30\na,10\nb,20\nSouth,5\nc,5\nGrand Total,35\n", "some are subtotals"),
        ("k,n\nTotal,30\na,10\nb,20\n", "would double"),
        ("a,b,n\nx,Total,3\nx,p,1\nx,q,2\n", "would double"),
        (CLEAN + "Average,,415.88\n", "may be a total or an average"),
        ("Where,How much\nregion,sales\nNorth,5\nSouth,6\n", "second row of headings"),
        (f"{HEADER}\n,,EUR\n{BODY}", "second row of headings or units"),
        (CLEAN + "\ncity,opened,rent\nOslo,2020-01-01,5\n", "second row of headings"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    run = querent("sql", "--db", save("t.csv", content), "SELECT count(*) FROM t")
    assert (run.status, cause in " ".join(run.err.split())) == (3, True), run.err


def test_values():
    cases = {
        "dollars": (["$1,234.50", "(1,234.50)", "-$3", "$ -"], "1234.50 -1234.50 -3.00 0.00"),
        "whole_dollars": (["$1,234", "$5"], "1234 5"),
        "euros": (["1.234,50 €", "1\u00a0234,5 €", "−2 €"], "1234.50 1234.50 -2.00"),
        "grouped": (["12,34,567", "1'000", "5-"], "1234567 1000 -5"),
        "percent": (["12%", "0.5 %", "0"], "0.120 0.005 0.000"),
        "sides": (
            ["2,400.00 CR", "9.50Dr", "DR 1.00", "7 Cr.", "0"],
            "2400.00 -9.50 -1.00 7.00 0.00",
        ),
        "doors": (["2 DR", "4 DR"], "2TDR 4TDR"),
        "roads": (["CR12", "14CR"], "CR12 14CR"),
        "exponents": (["1.5e3", "2E-2"], "1500.00 0.02"),
        "thousandths": (["1.234", "2.500"], "1.234 2.500"),
        "weights": (["12 kg", "3 kg"], "12 3"),
        "exact": (["12345678901234567890.12", "0.10"], "12345678901234567890.12 0.10"),
        "gaps": (["1", "NA", "n/a", "null", "-", "#N/A", ""], "1 _ _ _ _ _ _"),
        "codes": (["00501", "90210", '=""007""', "NA"], "00501 90210 007 _"),
        "long_codes": (["1" * 45, "2"], "1" * 45 + " 2"),
        "phones": (["+4930123456", "+4930123457"], "+4930123456 +4930123457"),
        "invoices": (["536365", "536366", "C536379"], "536365 536366 C536379"),
        "countries": (["NA", "NO", "DE"], "NA NO DE"),
        "booleans": (["TRUE", "false"], "true false"),
        "day_first": (["01/02/2024", "31.1.2024"], "2024-02-01 2024-01-31"),
        "month_first": (["01/02/2024", "1-31-99"], "2024-01-02 1999-01-31"),
        "short_years": (["15/01/24", "03/02/24"], "2024-01-15 2024-02-03"),
        "named": (["3-Feb-24", "Sat, February 3rd, 2024", "2024/2/3"], "2024-02-03 " * 3),
        "half_days": (
            ["1/31/2024 12:05 AM", "2/1/2024 1:05:09 pm"],
            "2024-01-31T00:05:00 2024-02-01T13:05:09",
        ),
        "offsets": (
            ["2024-01-31T23:30:00.5-02:00", "2024-01-31 10:00Z"],
            "2024-02-01T01:30:00.5+00 2024-01-31T10:00:00+00",
        ),
        "times": (["9:30 PM", "10:00"], "21:30:00 10:00:00"),
    }
    folder = save_all({name: column_file(values) for name, (values, _) in cases.items()})
    found = rows_by_table(folder, cases, "coalesce(replace(CAST(v AS TEXT), ' ', 'T'), '_')")
    assert {name: [value for [value] in rows] for name, rows in found.items()} == {
        name: expected.split() for name, (_, expected) in cases.items()
    }


def test_a_column_that_cannot_be_settled_blocks_only_itself():
    cases = {
        "stray": (["1", "20", "about 3"], 'also "about 3" (line 4 of "stray.csv")'),
        "late_stray": (["1.5"] * 30000 + ["#DIV/0!"], "line 30002"),
        "currencies": (["$5", "€6"], "mixes currencies"),
        "percent": (["5%", "0.2"], "mixes percentages"),
        "one_side": (["5.00 CR", "7.00"], "with CR or DR"),
        "two_signs": (["-5.00 CR", "7.00 DR"], "a sign as well"),
        "marks": (["1.5", "2,5"], "mixes decimal points and commas"),
        "thousands": (["1,234", "5"], "decimals or thousands"),
        "ambiguous": (["01/02/2024", "03/04/2024"], "--date-order dmy or mdy"),
        "year_first": (["24/01/15", "24/02/20"], "dmy, mdy or ymd"),
        "both_orders": (["13/01/2024", "01/13/2024"], "mixes orders"),
        "no_such_day": (["2024-01-31", "2024-02-31"], '"2024-02-31"'),
        "century": (["31/01/55"], "century"),
        "zones": (["2024-01-31 10:00Z", "2024-01-31 10:00"], "offset"),
    }
    folder = save_all({name: column_file(values) for name, (values, _) in cases.items()})
    assert rows_by_table(folder, cases, "count(k)") == {
        name: [[len(values)]] for name, (values, _) in cases.items()
    }
    for name, (_, cause) in cases.items():
        assert cause in failure_of(folder, f"SELECT count(v) FROM {name}")
    described = tables_of(folder)["stray"]["columns"][1]["description"]
    assert "line 4" in described
    assert "about" not in described


def test_other_columns_and_the_option_settle_what_is_ambiguous():
    save("t.csv", "a;b;x;y\n01/02/2024;13/02/2024;1.234;0,5\n")
    assert rows_of("t.csv", "SELECT a, x FROM t") == [["2024-02-01", 1234]]
    assert rows_of("t.csv", "SELECT a, b FROM t", "--date-order", "mdy") == [
        ["2024-01-02", "2024-02-13"]
    ]
    assert "dmy, mdy or ymd" in failure_of("t.csv", "SELECT 1", "--date-order", "uk")


def test_a_folder_has_a_table_for_each_file_and_subfolder():
    save("data/Sales (2024).CSV", CLEAN)
    save("data/stock.csv", CLEAN)
    save_parquet("data/stock.parquet", "SELECT 1 AS n")
    save_parquet("data/a*[1].parquet", "SELECT 2 AS n")
    save_parquet("data/ab1.parquet", "SELECT 3 AS n")
    for year in (2023, 2024):
        save(f"data/visits/year={year}/part-0.csv", "n\n5\n")
        save_parquet(f"data/events/year={year}/part-0.parquet", "SELECT 7 AS n")
    for ignored in (".hidden.csv", "~$stock.xlsx", "README.txt", "events/_temporary/x.parquet"):
        save(f"data/{ignored}", "x")
    tables = tables_of("data")
    assert sorted(tables) == [
        "a_1",
        "ab1",
        "events",
        "sales_2024",
        "stock_csv",
        "stock_parquet",
        "visits",
    ]
    assert {table["kind"] for table in tables.values()} == {"table"}
    assert rows_of("data", "SELECT n FROM a_1") == [[2]]
    sql = "SELECT year, v.n + e.n FROM visits v JOIN events e USING (year) ORDER BY 1"
    assert rows_of("data", sql) == [[2023, 12], [2024, 12]]
    assert rows_of("data/events", "SELECT sum(n) FROM events") == [[14]]


def test_a_bad_file_in_a_folder_fails_only_its_own_table():
    save("data/good.csv", CLEAN)
    save("data/book.xlsx", "PK")
    save("data/broken.parquet", "not Parquet at all")
    save("data/mixed/a.csv", "a\n1\n")
    save("data/mixed/b.csv", "b\n1\n")
    save_parquet("data/unlike/a.parquet", "SELECT 1 AS a")
    save_parquet("data/unlike/b.parquet", "SELECT 1 AS b")
    save_parquet("data/lake/part-0.parquet", "SELECT 1 AS a")
    save("data/lake/_delta_log/0.json", "{}")
    os.symlink(Path(save("outside.csv", CLEAN)).resolve(), "data/link.csv")
    assert rows_of("data", "SELECT * FROM good") == ROWS
    causes = {
        "book": "CSV UTF-8",
        "broken": "as Parquet",
        "mixed": "different columns",
        "unlike": "different columns",
        "lake": "Delta",
        "link": "leaves the folder",
    }
    for table, cause in causes.items():
        assert cause in failure_of("data", f"SELECT count(*) FROM {table}")
    assert "leaves the folder" in failure_of("data", "SELECT price FROM link")


def test_queries_reach_only_the_tables_in_scope():
    save("data/staff.csv", "name,salary\nAnn,5\n")
    save_parquet("data/pay.parquet", "SELECT 'Ann' AS name, 5 AS salary")
    save(
        "model.yaml",
        "tables:\n"
        + "".join(
            f"  - name: {name}\n    columns:\n      - {{name: salary, sensitive: true}}\n"
            for name in ("staff", "pay")
        ),
    )
    policy = ("--semantic", "model.yaml")
    assert rows_of("data", "SELECT name FROM staff JOIN pay USING (name)", *policy) == [["Ann"]]
    assert refusal_of("data", "SELECT salary FROM pay", *policy) == "sensitive"
    assert refusal_of("data", "SELECT * FROM loaded.staff") == "scope"
    assert refusal_of("data", "SELECT * FROM 'data/pay.parquet'")
    assert refusal_of("data", "SELECT * FROM read_csv('data/staff.csv')")
    assert refusal_of("data", "COPY pay TO 'data/pay.parquet'") == "write"


def test_the_copy_is_private_shared_and_never_stale():
    def copies():
        return list(Path("home").rglob("files/*/*.duckdb"))

    save("t.csv", "n\n1\n")
    with ThreadPoolExecutor() as pool:
        assert (
            list(pool.map(lambda _: rows_of("t.csv", "SELECT n FROM t"), range(3))) == [[[1]]] * 3
        )
    [first] = copies()
    assert first.stat().st_mode & 0o077 == 0

    before = os.stat("t.csv")
    save("t.csv", "n\n2\n")
    os.utime("t.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rows_of("t.csv", "SELECT n FROM t") == [[2]]
    assert len(copies()) == 1
    assert not first.exists()

    os.rename("t.csv", "u.csv")
    assert rows_of("u.csv", "SELECT n FROM u") == [[2]]
    assert len(copies()) == 1


def test_a_running_server_sees_an_edit():
    query = {"name": "run_sql", "arguments": {"sql": "SELECT n FROM t"}}
    with Mcp("--db", save("t.csv", "n\n0\n")) as server:
        for number in (1, 2):
            save("t.csv", f"n\n{number}\n")
            answer = server.request("tools/call", query)["result"]["structuredContent"]
            assert answer["rows"] == [[number]]


def test_a_semantic_model_adds_to_how_a_column_was_read():
    save("t.csv", "share\n10%\n")
    save("m.yaml", "tables:\n  - name: t\n    columns:\n      - {name: share, description: Ours}\n")
    for _ in ("read", "remembered"):
        described = str(document("describe", "--db", "t.csv", "--semantic", "m.yaml"))
        assert "Ours (" in described
        assert "12% is 0.12" in described


def test_questions_are_answered_beside_an_unsettled_column(model):
    save("t.csv", "region,day,share\nNorth,01/02/2024,10%\nSouth,03/04/2024,5%\n")
    model.will_say("SELECT sum(share) FROM t WHERE region = 'North'")
    answer = document("ask", "--db", "t.csv", *model.one_dialogue(), "What share has the north?")
    assert answer["rows"] == [["0.10"]]
    assert "12% is 0.12, so over 10% is > 0.1" in model.requests[0].text
    assert "'North'" in model.requests[0].text

    model.will_say("SELECT max(day) FROM t")
    answer = document("ask", "--db", "t.csv", *model.one_dialogue(), "What is the last day?")
    assert answer["rows"] == []
    assert "--date-order" in answer["error"]["hint"]
