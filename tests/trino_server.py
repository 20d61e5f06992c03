"""A real Trino server on loopback, and a client of the tests' own."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

DATA_HOME = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
PREFIX = Path(os.environ.get("QUERENT_TRINO_PREFIX") or DATA_HOME / "querent/trino")
CATALOGS = {
    "memory": "memory.max-data-per-node=128MB",
    "tpch": "tpch.double-type-mapping=DECIMAL\ntpch.splits-per-node=1",
    "tpcds": "tpcds.splits-per-node=1",
}
# Queries here are small and each runs once, so the optimizing compiler would cost more than it saves.
JVM_FLAGS = "-Xmx1G -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256M -XX:-UsePerfData -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8"
CONFIG = """
coordinator=true
node-scheduler.include-coordinator=true
node.environment=test
node.id=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port={port}
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:{port}
web-ui.enabled=false
task.concurrency=1
query.min-expire-age=30s
query.max-history=50
"""
# Anyone may do anything, but for one user.
RULES = {
    "catalogs": [{"user": "restricted", "catalog": "system", "allow": "none"}, {"allow": "all"}],
    "system_session_properties": [{"user": "restricted", "allow": False}, {"allow": True}],
    "tables": [
        {"user": "restricted", "table": "salaries", "privileges": []},
        {"privileges": ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"]},
    ],
}


def trino_query(server, sql, catalog="memory", schema=None, session=None):
    """`session` holds the headers that carry a transaction from one statement to the next."""
    headers = {"X-Trino-User": "tests", "X-Trino-Catalog": catalog, "X-Trino-Time-Zone": "UTC"}
    headers["X-Trino-Client-Capabilities"] = "PARAMETRIC_DATETIME"
    headers |= {"X-Trino-Schema": schema} if schema else {}
    headers |= session or {}

    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    url, body, rows = f"{server}/v1/statement", sql.encode(), []
    while url:
        with opener.open(urllib.request.Request(url, body, headers), timeout=60) as response:
            page = json.load(response)
            if started := response.headers["X-Trino-Started-Transaction-Id"]:
                session["X-Trino-Transaction-Id"] = started
        if "error" in page:
            raise RuntimeError(f"{page['error']['message']}: {sql[:200]}")
        rows += map(tuple, page.get("data", []))
        url, body = page.get("nextUri"), None
    return rows


def write_config(folder, port):
    (folder / "etc/catalog").mkdir(parents=True)
    (folder / "plugin").mkdir()
    (folder / "etc/config.properties").write_text(CONFIG.format(port=port))
    (folder / "etc/rules.json").write_text(json.dumps(RULES))
    (folder / "etc/access-control.properties").write_text(
        "access-control.name=file\nsecurity.config-file=etc/rules.json\n"
    )
    for name, settings in CATALOGS.items():
        (folder / "plugin" / name).symlink_to(PREFIX / "opt/trino-server/plugin" / name)
        (folder / f"etc/catalog/{name}.properties").write_text(
            f"connector.name={name}\n{settings}\n"
        )


def wait_for_first_query(server, process, log):
    """The port opens well before the server can run a query that reads a table."""
    deadline = time.monotonic() + 240
    while True:
        try:
            return trino_query(server, "SELECT MAX(name) FROM tpch.tiny.region")
        except (OSError, RuntimeError):
            may_yet_start = process.poll() is None and time.monotonic() < deadline
            assert may_yet_start, log.read_text()[-4000:]
            time.sleep(0.5)


@contextmanager
def running_trino(folder):
    """Gives the server's http:// URL."""
    java = PREFIX / "bin/java"
    assert java.exists(), "run scripts/install-trino.sh"
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    write_config(folder, port)
    command = [java, *JVM_FLAGS.split(), "-cp", PREFIX / "opt/trino-server/lib/*"]
    command += ["-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"]
    log = folder / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            wait_for_first_query(f"http://127.0.0.1:{port}", process, log)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
