"""Write the SQL of the front end's cases, and a dictionary of its words, for libFuzzer.

Usage: seed.py CORPUS_FOLDER DICTIONARY
"""

import re
import sys
from pathlib import Path

cases = Path(__file__).parents[1] / "sql"
queries = [line for path in cases.glob("*.sql") for line in path.read_text().splitlines()]
for path in cases.glob("*.test"):
    for record in path.read_text().split("\n\n"):
        queries.append(record.split("\n", 1)[1].split("\n----\n")[0])

corpus = Path(sys.argv[1])
corpus.mkdir(parents=True, exist_ok=True)
for number, query in enumerate(queries):
    (corpus / f"seed-{number}").write_text(query)
words = {word.lower() for query in queries for word in re.findall(r"[A-Za-z_]{2,}", query)}
Path(sys.argv[2]).write_text("".join(f'" {word} "\n' for word in sorted(words)))
