"""Execution accuracy of a real model: on Spider's questions, SParC's dialogues or TalkDB's cases.

Options that are not listed here, such as --model, go to `querent ask`.
"""

import argparse
import json
import random
import statistics
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from common import (
    data_folder,
    matches_gold,
    querent,
    read_cases,
    share,
    spider_cases,
    spider_database,
    wilson_interval,
)

VERDICTS = ("right", "extra columns", "wrong", "refused", "failed")
FATAL = ("usage", "config", "model_auth", "model_unavailable")

# A conversation is a list of turns. A turn without gold SQL only leads up to the next.
Conversation = list[dict]


def spider(sample: int, seed: int) -> list[Conversation]:
    cases = random.Random(seed).sample(spider_cases("questions.jsonl"), sample)
    # In order of database, as a person would ask, so that a model's prefix cache can help.
    cases.sort(key=lambda case: case["id"])
    return [[case | {"db": str(spider_database(case["db"]))}] for case in cases]


def dialogues(sample: int, seed: int) -> list[Conversation]:
    turns = [c | {"db": str(spider_database(c["db"]))} for c in spider_cases("dialogues.jsonl")]
    every = [list(group) for _, group in groupby(turns, lambda turn: turn["dialogue"])]
    return sorted(random.Random(seed).sample(every, sample), key=lambda turns: turns[0]["db"])


def talkdb(_sample: int, _seed: int) -> list[Conversation]:
    folder = data_folder() / "talkdb"
    shop = {"db": str(folder / "ecommerce.db"), "semantic": str(folder / "ecommerce.yaml")}
    return [
        [shop | {"question": question} for question in case["turns"][:-1]]
        + [shop | {"question": case["turns"][-1], "sql": case["gold_sql"], "any_order": True}]
        for case in read_cases(folder / "cases.jsonl")
    ]


SUITES = {"spider": spider, "dialogues": dialogues, "talkdb": talkdb}


def judge(turn: dict, answer: dict) -> str:
    if answer["status"] != "answered":
        return "failed" if answer["status"] == "failed" else "refused"
    if not matches_gold(
        Path(turn["db"]),
        answer["sql"],
        turn["sql"],
        any_order="any_order" in turn,
        extra_columns=True,
    ):
        return "wrong"
    is_exact = matches_gold(Path(turn["db"]), answer["sql"], turn["sql"], any_order=True)
    return "right" if is_exact else "extra columns"


def converse(turns: Conversation, options: list[str]) -> Iterator[dict]:
    settings = ["--db", turns[0]["db"], "--no-summary", *options]
    settings += ["--semantic", turns[0]["semantic"]] if "semantic" in turns[0] else []
    settings += ["--conversation", uuid.uuid4().hex] if len(turns) > 1 else []
    for number, turn in enumerate(turns):
        start = time.perf_counter()
        answer = querent("ask", *settings, turn["question"])
        seconds = time.perf_counter() - start
        if answer["error"] and answer["error"]["code"] in FATAL:
            raise SystemExit(f"{answer['error']['message']}\n{answer['error']['hint']}")
        if "sql" in turn:
            outcome = {"verdict": judge(turn, answer), "seconds": seconds, "answer": answer}
            yield {"case": turn, "follows_up": number > 0} | outcome


def report(title: str, results: list[dict]) -> None:
    verdicts = Counter(result["verdict"] for result in results)
    seconds = [result["seconds"] for result in results]
    print(f"{title}: {len(results)}, with {results[0]['answer']['receipt']['model']}")
    for verdict in VERDICTS:
        count = verdicts[verdict]
        interval = wilson_interval(count, len(results))
        print(f"{verdict:14}{count:4}  {share(count, len(results)):>6}  ({interval})")
    median, mean = statistics.median(seconds), statistics.mean(seconds)
    print(f"Seconds per question: median {median:.1f}, mean {mean:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--suite", choices=SUITES, default="spider")
    parser.add_argument("--sample", type=int, default=80, help="questions, or dialogues")
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--log", type=Path, help="write each answer here, as a line of JSON")
    arguments, options = parser.parse_known_args()
    results = []
    for turns in SUITES[arguments.suite](arguments.sample, arguments.seed):
        results += converse(turns, options)
        if arguments.log:
            arguments.log.write_text("".join(json.dumps(result) + "\n" for result in results))
    report("Questions", results)
    if follow_ups := [result for result in results if result["follows_up"]]:
        report("Follow-ups among them", follow_ups)


if __name__ == "__main__":
    main()
