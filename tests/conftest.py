import os
from dataclasses import dataclass

import pytest

from harness import PUBLIC_DATA, SHOP, make_sqlite, sqlite_rows
from learning import State
from postgres import Cluster, postgres_rows
from scripted_model import ScriptedModel

PROVIDER_PREFIXES = ("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GEMINI_", "OLLAMA_")
SETTINGS = (
    "QUERENT_SECOND_MODEL",
    "QUERENT_DB",
    "QUERENT_DB_PASSWORD",
    "QUERENT_MODEL",
    "QUERENT_BASE_URL",
    "PGPASSWORD",
)


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch):
    """Each test gets its own folder and state, and none of the developer's settings or keys."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QUERENT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("G_SLICE", "always-malloc")
    monkeypatch.setenv("ASAN_OPTIONS", "exitcode=99")
    monkeypatch.setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")
    is_live = request.path.name == "test_live_providers.py"
    for name in list(os.environ):
        if name in SETTINGS or (name.startswith(PROVIDER_PREFIXES) and not is_live):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as running:
        yield running


@dataclass
class Engine:
    name: str
    create: object  # takes a script; gives what --db takes
    rows: object  # takes that and SQL; runs it without Querent
    shop: str = ""


@pytest.fixture(scope="session")
def sqlite(tmp_path_factory):
    def create(script):
        return make_sqlite(tmp_path_factory.mktemp("sqlite") / "data.db", script)

    return Engine("sqlite", create, sqlite_rows, create((SHOP / "data.sql").read_text()))


@pytest.fixture(scope="session")
def postgres(cluster):
    return Engine(
        "postgres", cluster.create, postgres_rows, cluster.create((SHOP / "data.sql").read_text())
    )


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["sqlite", "postgres"])
def state(isolated, request):
    is_shared = request.param == "postgres"
    return State(request.getfixturevalue("cluster").create("SELECT 1") if is_shared else None)


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA:
        pytest.skip("QUERENT_TEST_DATA is not set")
    return PUBLIC_DATA


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(k, [])) for k in ("passed", "failed", "error", "skipped")
    )
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
