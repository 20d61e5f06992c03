import pytest

from engines import Engine
from harness import SHOP
from postgres import Cluster, postgres_rows

OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as running:
        yield running


def count_running(url):
    return postgres_rows(
        url,
        f"SELECT COUNT(*) {OTHERS} AND state = 'active' AND backend_type = 'client backend' AND query ~ 'orders'",
    )[0][0]


@pytest.fixture(scope="session")
def postgres(cluster):
    return Engine(
        "postgres",
        cluster.create,
        postgres_rows,
        cluster.create((SHOP / "data.sql").read_text()),
        values={
            "9007199254740993::bigint": ("integer", "9007199254740993"),
            "1.50": ("decimal", "1.50"),
            "true": ("boolean", True),
        },
        escapes=[
            "COMMIT; DELETE FROM refunds",
            "CREATE TEMP TABLE scratch (a integer)",
            "WITH gone AS (DELETE FROM refunds RETURNING id) SELECT * FROM gone",
        ],
        count_running=count_running,
        disconnect=lambda url: postgres_rows(
            url, f"SELECT pg_terminate_backend(pid, 5000) {OTHERS}"
        ),
    )
