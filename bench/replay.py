"""Replay published predictions through the real `ask`, as a model's replies.

It measures the checks and the comparison of two paths, not any model. A replayed prediction cannot
be repaired, so one with a confirmed fault is refused.
"""

import argparse
import json
import os
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from common import matches_gold, querent, share, spider_cases, spider_database

# The first two are the pairs that the checks and scores were developed on.
PAIRS = [
    ("dail_gpt4", "din_gpt4"),
    ("dail_gpt4", "codes_15b"),
    ("c3_chatgpt", "codes_7b"),
    ("supersql_gpt4", "resdsql_3b"),
    ("gpt4_zero_shot", "gpt4_few_shot"),
    ("sft_llama3_8b", "graphix"),
    ("codellama_7b", "deepseek_coder_7b"),
]
CASES = spider_cases("predictions.jsonl")


class Replay(BaseHTTPRequestHandler):
    """The model called "SYSTEM/NUMBER" replies with that system's prediction for that case."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        system, number = request["model"].split("/")
        sql = CASES[int(number)]["predictions"][system]["sql"]
        reply = json.dumps({"action": "answer", "sql": sql, "notes": []})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


def ask_all(url: str, first: str, second: str | None) -> list[dict]:
    """Each case's answer, whatever its confidence, so that any threshold can be tried."""

    def ask(number: int) -> dict:
        case = CASES[number]
        database = spider_database(case["db"])
        other = ["--second-model", f"openai:{second}/{number}"] if second else ["--single-path"]
        options = ["--model", f"openai:{first}/{number}", *other, "--base-url", url, "--no-summary"]
        answer = querent(
            "ask", "--db", database, *options, "--min-confidence", "0", case["question"]
        )
        answer["right"] = answer["status"] == "answered" and matches_gold(
            database, answer["sql"], case["sql"]
        )
        return answer | {"case": case, "label": case["predictions"][first]["label"], "rows": None}

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(ask, range(len(CASES))))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def outcome(answers: list[dict], least: int) -> str:
    given = [a for a in answers if a["status"] == "answered" and a["confidence"] >= least]
    wrong = sum(not a["right"] for a in given)
    return f"{share(len(given), len(answers))} / {share(wrong, len(given))}"


def gold_has_fault(answer: dict) -> bool:
    """Whether the gold query has the same confirmed fault, so that matching it shows nothing."""
    case = answer["case"]
    gold = querent("sql", "--db", spider_database(case["db"]), case["sql"])
    return bool(checks_in(gold, "error") & checks_in(answer, "error"))


def checks_in(answer: dict, severity: str) -> set[str]:
    return {finding["check"] for finding in answer["findings"] if finding["severity"] == severity}


def report_checks(answers: list[dict]) -> None:
    ran = [a for a in answers if a["label"] != "error"]
    wrong = sum(a["label"] == "wrong" for a in ran)
    print("\n| Check | Severity | Findings | Precision | Recall |\n|---|---|---|---|---|")
    for severity in ("error", "warning", "note"):
        fired = Counter(check for a in ran for check in checks_in(a, severity))
        for check, count in fired.most_common():
            hits = sum(a["label"] == "wrong" and check in checks_in(a, severity) for a in ran)
            print_row(f"`{check}`", severity, count, share(hits, count), share(hits, wrong))
    correct = [a for a in ran if a["label"] == "correct"]
    flagged = [a for a in correct if checks_in(a, "error")]
    shared = sum(map(gold_has_fault, flagged))
    print(f"\nError findings on {len(flagged)} of {len(correct)} correct predictions.")
    print(f"The gold has the same fault in {shared}.")
    print(f"The rest are {share(len(flagged) - shared, len(correct))}.")


def report_grades(answers: list[dict], least: int) -> None:
    given = [a for a in answers if a["status"] == "answered"]
    bands = {
        "`checked`": lambda a: a["grade"] == "checked" and a["confidence"] >= least,
        "`unchecked`": lambda a: a["grade"] == "unchecked" and a["confidence"] >= least,
    }
    bands |= {
        f"Confidence {low} to {high}": lambda a, low=low, high=high: low <= a["confidence"] <= high
        for low, high in ((90, 100), (80, 89), (70, 79), (60, 69), (50, 59), (0, 49))
    }
    print("\n| Answers | Count | Wrong |\n|---|---|---|")
    for name, holds in bands.items():
        band = list(filter(holds, given))
        print(f"| {name} | {len(band)} | {share(sum(not a['right'] for a in band), len(band))} |")


def report_thresholds(runs: dict[str, list[dict]]) -> None:
    thresholds = (0, 30, 60, 95)
    print()
    print_row("`--min-confidence`", *runs)
    print("|---" * (len(runs) + 1) + "|")
    for least in thresholds:
        print_row(least, *(outcome(answers, least) for answers in runs.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pairs", type=int, default=len(PAIRS), help="how many of the pairs to run"
    )
    parser.add_argument("--min-confidence", type=int, default=60)
    parser.add_argument("--log", type=Path, help="write every answer here, as JSON")
    arguments = parser.parse_args()
    least = arguments.min_confidence
    server = ThreadingHTTPServer(("127.0.0.1", 0), Replay)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    alone, paired = {}, {}
    print("Answered / wrong among those\n")
    print("| First | Second | No checks | Checks | Two paths |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as os.environ["QUERENT_HOME"]:
        for first, second in PAIRS[: arguments.pairs]:
            for system in {first, second} - alone.keys():
                alone[system] = ask_all(url, system, None)
            answers = paired[f"{first} {second}"] = ask_all(url, first, second)
            labels = Counter(a["label"] for a in answers)
            ran = len(answers) - labels["error"]
            bare = f"{share(ran, len(answers))} / {share(labels['wrong'], ran)}"
            checked, compared = outcome(alone[first], least), outcome(answers, least)
            print_row(f"`{first}`", f"`{second}`", bare, checked, compared)
        report_checks([a for answers in alone.values() for a in answers])
    report_grades(
        [a for group in (alone, paired) for answers in group.values() for a in answers], least
    )
    first = PAIRS[0][0]
    tuned = {f"With `{pair.split()[1]}`": paired[pair] for pair in list(paired)[:2]}
    report_thresholds({f"`{first}` alone": alone[first]} | tuned)
    if arguments.log:
        arguments.log.write_text(json.dumps(alone | paired))


if __name__ == "__main__":
    main()
