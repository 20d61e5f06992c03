"""The hand-written paths by which a value becomes text and JSON, against the usual ones."""

import json
import random
import sqlite3
import subprocess
from contextlib import closing

from harness import BUILD
from serving import Mcp


def test_numbers_are_written_and_read_as_the_c_library_does():
    done = subprocess.run([BUILD / "test_numbers"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_any_character_survives_at_any_place(tmp_path):
    chance = random.Random(1)
    characters = [chr(code) for code in range(129)] + list('""\\\\é¢ܜ日😀')
    texts = ["a" * before + odd + "b" * 9 for before in range(9) for odd in '\0\x1f !"#[\\]é']
    texts += ["".join(chance.choices(characters, k=size)) for size in [*range(200), 20000]]
    texts += ["\x01" * size for size in (4095, 4096, 4097)]
    with closing(sqlite3.connect(tmp_path / "texts.db")) as connection, connection:
        connection.execute("CREATE TABLE texts (id INTEGER PRIMARY KEY, body TEXT)")
        connection.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(texts))
    with Mcp("--db", tmp_path / "texts.db", "--max-rows", 1000) as server:
        result = server.tool("run_sql", sql="SELECT body FROM texts ORDER BY id")
    assert result["structuredContent"]["rows"] == [[text] for text in texts]
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
