"""What the tests of facts and of summaries share."""

import json

from harness import document

SALES = """
CREATE TABLE regions (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO regions VALUES (1, 'North'), (2, 'South'), (3, 'East'), (4, 'Île Ouest'), (5, 'Far');
CREATE TABLE sales (
  id INTEGER PRIMARY KEY, region_id INTEGER REFERENCES regions (id), sold_on DATE NOT NULL,
  month TEXT NOT NULL, amount NUMERIC(12,2) NOT NULL, unit_price NUMERIC(12,2), quantity INTEGER
);
INSERT INTO sales VALUES
  (1, 1, '2026-08-03', '2026-08', 100.10, 5, 1), (2, 1, '2026-09-04', '2026-09', 200.20, 6, 2),
  (3, 1, '2026-11-05', '2026-11', 700.00, 7, 3), (4, 2, '2026-10-06', '2026-10', 300.00, 8, 4),
  (5, 2, '2026-11-07', '2026-11', 100.00, 9, 5), (6, 3, '2026-10-08', '2026-10', 50.00, 5, 6),
  (7, 3, '2026-10-09', '2026-10', 50.00, 5, 7), (8, 3, '2026-11-10', '2026-11', 50.00, 5, 8),
  (9, 3, '2026-12-01', '2026-12', 10.00, 5, 9), (10, 4, '2026-09-11', '2026-09', 30.00, 5, 10),
  (11, 5, '2026-08-12', '2026-08', 20.00, 5, 11), (12, NULL, '2026-11-13', '2026-11', 5.00, 5, 12);
"""
BY_REGION = """
SELECT r.name AS region, SUM(s.amount) AS revenue, COUNT(*) AS orders
FROM sales s LEFT JOIN regions r ON r.id = s.region_id GROUP BY r.name ORDER BY revenue DESC
"""
BY_MONTH = "SELECT month, SUM(amount) AS revenue FROM sales GROUP BY month ORDER BY month"
BY_BOTH = """
SELECT r.name AS region, s.month, SUM(s.amount) AS revenue
FROM sales s JOIN regions r ON r.id = s.region_id WHERE r.id < 3 GROUP BY r.name, s.month ORDER BY 1, 2
"""
NOW = ["--now", "2026-12-15"]


def wants_summary(request):
    return "Summarize the answer to:" in request.last_message


def says(*sentences):
    return json.dumps({"sentences": sentences})


def script(model, sql, summary):
    """Replies by what is asked for, in whatever order the calls come."""

    def reply(request):
        if not wants_summary(request):
            return sql
        return summary(request) if callable(summary) else summary

    model.will_say(reply)


def explain(database, model, sql, summary, *options, command="ask", question="How are sales?"):
    script(model, sql, summary)
    answer = document(command, "--db", database, *model.options(), *NOW, *options, question)
    assert answer["status"] == "answered", answer
    return answer
