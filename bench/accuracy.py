"""Execution accuracy of a real model on a seeded sample of Spider questions.

Options that are not listed here, such as --model, go to `querent ask`.
"""

import argparse
import json
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from common import matches_gold, querent, share, spider_cases, spider_database, wilson_interval


def judge(case: dict, answer: dict) -> str:
    if answer["status"] == "answered":
        return (
            "right"
            if matches_gold(spider_database(case["db"]), answer["sql"], case["sql"])
            else "wrong"
        )
    return "failed" if answer["status"] == "failed" else "refused"


def ask(case: dict, options: list[str]) -> dict:
    start = time.perf_counter()
    answer = querent(
        "ask", "--db", spider_database(case["db"]), "--no-summary", *options, case["question"]
    )
    seconds = time.perf_counter() - start
    if answer["error"] and answer["error"]["code"] in (
        "usage",
        "config",
        "model_auth",
        "model_unavailable",
    ):
        raise SystemExit(f"{answer['error']['message']}\n{answer['error']['hint']}")
    return {"case": case, "verdict": judge(case, answer), "seconds": seconds, "answer": answer}


def report(results: list[dict]) -> None:
    verdicts = Counter(result["verdict"] for result in results)
    seconds = [result["seconds"] for result in results]
    print(f"Model: {results[0]['answer']['receipt']['model']}")
    for verdict in ("right", "wrong", "refused", "failed"):
        count = verdicts[verdict]
        interval = wilson_interval(count, len(results))
        print(f"{verdict:8}{count:4}  {share(count, len(results)):>6}  ({interval})")
    median, mean = statistics.median(seconds), statistics.mean(seconds)
    print(f"Seconds per question: median {median:.1f}, mean {mean:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sample", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, help="write each answer here, as a line of JSON")
    arguments, options = parser.parse_known_args()
    cases = random.Random(arguments.seed).sample(spider_cases("questions.jsonl"), arguments.sample)
    results = []
    # In order of database, as a person would ask, so that a model's prefix cache can help.
    for case in sorted(cases, key=lambda case: case["id"]):
        results.append(ask(case, options))
        if arguments.log:
            arguments.log.write_text("".join(json.dumps(result) + "\n" for result in results))
    report(results)


if __name__ == "__main__":
    main()
