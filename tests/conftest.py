import os

import pytest

from engines import ENGINE_NAMES
from harness import PUBLIC_DATA
from learning import State
from scripted_model import ScriptedModel

pytest_plugins = [f"engine_{name}" for name in ENGINE_NAMES]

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


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session", params=ENGINE_NAMES)
def any_engine(request):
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
