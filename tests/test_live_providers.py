"""Opt-in tests against the real services, which cost money.

Name the models in QUERENT_LIVE_MODELS, separated by spaces, and set each provider's usual key.
"""

import os

import pytest

from harness import document


@pytest.mark.parametrize("provider", ["openai", "azure", "anthropic", "gemini", "ollama"])
def test_real_provider_answers(sqlite, provider):
    names = [
        name
        for name in os.environ.get("QUERENT_LIVE_MODELS", "").split()
        if name.startswith(f"{provider}:")
    ]
    if not names:
        pytest.skip("no such model is named in QUERENT_LIVE_MODELS")
    for name in names:
        answer = document(
            "ask", "--db", sqlite.shop, "--model", name, "How many products are there?", timeout=900
        )
        assert answer["error"] is None
        assert answer["rows"] == [
            list(sqlite.rows(sqlite.shop, "SELECT COUNT(*) FROM products")[0])
        ]
        assert answer["receipt"]["tokens"]["output"] > 0
