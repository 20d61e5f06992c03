"""How often a prompt holds every table that a question needs, with every public schema in one
catalog. Runs the real `ask` against a mock model that records what it is told."""

import argparse
import json
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from common import BUILD, share, spider_cases, spider_database, spider_folder

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from scripted_model import ScriptedModel, act

BUDGET = 4000
TOKENIZER = "HuggingFaceTB/SmolLM3-3B"
CREATE = re.compile(
    r"CREATE [\w ]*?TABLE (?:IF NOT EXISTS )?([^\s(]+)\s*\((.*?)\)[^()]*?;", re.I | re.S
)
CONSTRAINT = re.compile(r"(PRIMARY|FOREIGN) KEY|CONSTRAINT |UNIQUE\b|CHECK\b", re.I)


@dataclass
class Table:
    source: str
    name: str
    columns: list[tuple[str, str]]
    key: list[str]
    references: list[tuple[str, str, str | None]]
    rows: list[tuple]


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def spider_tables(path: Path) -> Iterator[Table]:
    with closing(sqlite3.connect(f"file:{path}?mode=ro&immutable=1", uri=True)) as source:
        source.text_factory = lambda raw: raw.decode(errors="replace")
        listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for (name,) in source.execute(listing).fetchall():
            about = source.execute("SELECT name, type, pk FROM pragma_table_info(?)", [name])
            columns = about.fetchall()
            links = 'SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)'
            yield Table(
                path.stem,
                name,
                [column[:2] for column in columns],
                [column[0] for column in columns if column[2]],
                source.execute(links, [name]).fetchall(),
                source.execute(f"SELECT * FROM {quote(name)}").fetchall(),
            )


def script_tables(path: Path) -> Iterator[Table]:
    """Names and types only, from DDL in any dialect."""
    for name, body in CREATE.findall(re.sub(r"--.*", "", path.read_text())):
        lines = [line.strip() for line in re.sub(r"\([^()]*\)", "", body).split(",")]
        found = [re.match(r'("[^"]+"|\S+)\s*(\w*)', x) for x in lines if not CONSTRAINT.match(x)]
        columns = {m[1].strip('"`').lower(): (m[1].strip('"`'), m[2]) for m in found if m}
        yield Table(str(path), name.split(".")[-1].strip('"`'), [*columns.values()], [], [], [])


def merge(path: Path, bare: bool = False) -> dict[tuple[str, str], str]:
    """Writes the catalog, and gives each table's name in it. Tables that share a name are all
    numbered, so nothing tells which database one came from."""
    data = spider_folder().parent
    scripts = [*data.glob("sql_eval/databases/*.sql"), *data.glob("parser/schemas/**/*.sql")]
    tables = [t for f in sorted(data.glob("spider/databases/*.sqlite")) for t in spider_tables(f)]
    tables += [table for script in sorted(scripts) for table in script_tables(script)]
    tables = [table for table in tables if not table.name.lower().startswith("sqlite_")]
    uses, seen, names = Counter(table.name.lower() for table in tables), Counter(), {}
    for table in reversed(tables):  # Spider's get the last numbers, and so lose every tie
        folded = table.name.lower()
        seen[folded] += 1
        names[table.source, folded] = table.name + f"_{seen[folded]:02}" * (uses[folded] > 1)
    with closing(sqlite3.connect(path)) as merged:
        merged.execute("BEGIN")
        for table in tables:
            if bare:
                table.references, table.rows = [], []
            parts = [f"{quote(name)} {kind}" for name, kind in table.columns]
            parts += [f"PRIMARY KEY ({', '.join(map(quote, table.key))})"] * bool(table.key)
            parts += [
                f"FOREIGN KEY ({quote(column)}) REFERENCES {quote(target)}"
                + (f"({quote(to)})" if to else "")
                for column, other, to in table.references
                if (target := names.get((table.source, other.lower())))
            ]
            name = quote(names[table.source, table.name.lower()])
            merged.execute(f"CREATE TABLE {name} ({', '.join(parts)})")
            marks = ", ".join("?" * len(table.columns))
            merged.executemany(f"INSERT INTO {name} VALUES ({marks})", table.rows)
        merged.commit()
    print(f"{len(tables):,} tables, {sum(len(table.columns) for table in tables):,} columns")
    return names


def gold_reads(case: dict, names: dict[tuple[str, str], str]) -> set[tuple[str, str]]:
    """The tables and columns that SQLite itself says the gold query reads."""
    reads = set()

    def note(action: int, table: str, column: str, *_: str) -> int:
        if action == sqlite3.SQLITE_READ:
            reads.add((names[case["db"], table.lower()], column))
        return sqlite3.SQLITE_OK

    address = f"file:{spider_database(case['db'])}?mode=ro&immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        connection.set_authorizer(note)
        connection.execute(f"EXPLAIN {case['sql']}")
    return reads


def judge(prompt: str, reads: set[tuple[str, str]]) -> tuple[bool, bool]:
    """Whether the prompt holds every table, and whether it holds every column too."""
    shown = dict(re.findall(r'^CREATE TABLE "?(.+?)"? \((.*?)^\);', prompt, re.M | re.S))
    tables = all(table in shown for table, _ in reads)
    return tables, tables and all(
        re.search(rf'^  "?{re.escape(column)}\b', shown[table], re.M)
        or f'"{column}"' in shown[table]
        for table, column in reads
        if column
    )


def half_of(cases: list[dict]) -> dict[str, str]:
    databases = sorted({case["db"] for case in cases})
    return {name: ("tuning", "held out")[i % 2] for i, name in enumerate(databases)}


def run(folder: Path, *arguments: str) -> None:
    command = [BUILD / "querent", *arguments, "--project", folder]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 5) or "words alone" in done.stderr:
        sys.exit(done.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embeddings", default="none", help="as in querent.yaml")
    parser.add_argument("--bare", action="store_true", help="leave out foreign keys and rows")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    options = parser.parse_args()
    tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json"))
    cases = spider_cases("questions.jsonl")
    halves, results, sizes = half_of(cases), [], []
    with tempfile.TemporaryDirectory() as name, ScriptedModel() as model:
        folder = Path(name)
        names = merge(folder / "all.db", options.bare)
        settings = {"connections": {"all": {"url": "all.db"}}, "embeddings": options.embeddings}
        (folder / "querent.yaml").write_text(json.dumps(settings))
        run(folder, "index")
        for case in cases[:: options.every]:
            for wording in ("question", "question_syn"):
                model.will_say(act("decline", "", "Only the prompt is wanted."))
                run(folder, "ask", *model.one_dialogue(), case[wording])
                prompt = model.requests[0].text
                sizes.append(len(tokenizer.encode(prompt).ids))
                found = judge(prompt, gold_reads(case, names))
                fits = sizes[-1] <= BUDGET
                results.append((wording, halves[case["db"]], *(fits and f for f in found)))
    print(f"Whole prompt: median {statistics.median(sizes):,.0f} tokens, most {max(sizes):,}")
    print("| Wording | Databases | Questions | Every table | Every column too |")
    print("|---|---|---|---|---|")
    for wording in ("question", "question_syn"):
        for half in ("tuning", "held out", "all"):
            rows = [row for row in results if row[0] == wording and half in (row[1], "all")]
            tables, columns = (share(sum(row[i] for row in rows), len(rows)) for i in (2, 3))
            print(f"| {wording} | {half} | {len(rows):,} | {tables} | {columns} |")


if __name__ == "__main__":
    main()
