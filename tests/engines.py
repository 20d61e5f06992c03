"""What tests need of each engine. A file engine_NAME.py gives a fixture NAME that is an Engine."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ENGINE_NAMES = sorted(
    p.stem.removeprefix("engine_") for p in Path(__file__).parent.glob("engine_*.py")
)


@dataclass
class Engine:
    name: str
    # Takes a script of standard SQL, as tests/shop/data.sql is, and gives what --db takes.
    create: Callable
    # Takes that and a query, and runs it without Querent.
    rows: Callable
    shop: str = ""
    # Expressions, each with the type and the value that an answer must give for it.
    values: dict = field(default_factory=dict)
    # Statements that would write to the shop, or read outside it, if nothing stopped them.
    escapes: list = field(default_factory=list)
    # For a server, these take what --db takes: one counts the queries over `orders` that it is
    # running, and the other ends every connection to it.
    count_running: Callable | None = None
    disconnect: Callable | None = None
