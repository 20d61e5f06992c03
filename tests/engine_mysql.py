"""A throwaway MariaDB server on loopback; or MySQL, if QUERENT_TEST_MYSQLD names its program."""

import getpass
import itertools
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pymysql
import pytest
from pymysql.constants import CLIENT

from engines import Engine
from harness import SHOP, wait_until
from postgres import PASSWORD, free_port

MYSQLD = os.environ.get("QUERENT_TEST_MYSQLD")
# Defaults under which the server would misread the driver's SQL, or cut its results.
AWKWARD_DEFAULTS = """SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE',
    GLOBAL sql_select_limit = 3, GLOBAL time_zone = '+09:00', GLOBAL group_concat_max_len = 16,
    GLOBAL autocommit = 0, GLOBAL lc_time_names = 'de_DE'"""
PLAIN_SESSION = """SET sql_mode = '', sql_select_limit = 1000000000, time_zone = '+00:00',
    group_concat_max_len = 1000000, div_precision_increment = 16, lc_time_names = 'en_US',
    autocommit = 1"""
QUOTED_OR_COMMENT = re.compile(r"""('(?:[^']|'')*'|"[^"]*"|--[^\n]*)""")


def server_program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or name


class Server:
    def __init__(self, *options):
        self.folder = Path(tempfile.mkdtemp(prefix="querent-mysql-"))
        self.port = free_port()
        self.socket = self.folder / "socket"
        self.names = (f"db{number}" for number in itertools.count())
        self.options = [
            "--no-defaults",
            f"--datadir={self.folder}/data",
            "--innodb-log-file-size=8M" if not MYSQLD else "--mysqlx=0",
            "--innodb-buffer-pool-size=32M",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-flush-method=nosync",
            "--innodb-file-per-table=0",
            "--skip-log-bin" if MYSQLD else "--debug-no-sync",
            *options,
        ]

    def __enter__(self):
        user = f"--user={getpass.getuser()}"
        install = [MYSQLD, *self.options, "--initialize-insecure", user]
        if not MYSQLD:
            install = [server_program("mariadb-install-db"), *self.options, "--skip-test-db"]
            install += ["--auth-root-authentication-method=normal", "--skip-name-resolve"]
        subprocess.run(install, check=True, capture_output=True)
        self.process = subprocess.Popen(
            [
                MYSQLD or server_program("mariadbd"),
                *self.options,
                user,
                f"--port={self.port}",
                f"--socket={self.socket}",
                f"--log-error={self.folder}/log",
                "--bind-address=127.0.0.1",
                "--skip-name-resolve",
                "--secure-file-priv=",
                "--character-set-server=utf8mb4",
                "--collation-server=utf8mb4_unicode_ci",
            ],
            stderr=subprocess.DEVNULL,
        )
        wait_until(self.add_owner, 120)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder)

    def add_owner(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        if not self.socket.exists():
            return False
        try:
            root = pymysql.connect(unix_socket=str(self.socket), user="root")
        except pymysql.OperationalError:
            return False
        with root, root.cursor() as cursor:
            cursor.execute(f"CREATE USER owner IDENTIFIED BY '{PASSWORD}'")
            cursor.execute("GRANT ALL ON *.* TO owner WITH GRANT OPTION")
            cursor.execute(AWKWARD_DEFAULTS)
        return True

    def url(self, database="", login=f"owner:{PASSWORD}"):
        return f"mysql://{login}@127.0.0.1:{self.port}/{database}"

    def create(self, script):
        """The URL of a new database that a script in MySQL's own SQL has filled."""
        name = next(self.names)
        mysql_rows(self.url(), f"CREATE DATABASE {name}; USE {name}; {script}")
        return self.url(name)


def connect(url):
    address = urlsplit(url)
    return pymysql.connect(
        host=address.hostname,
        port=address.port,
        user=address.username,
        password=address.password,
        database=address.path[1:] or None,
        autocommit=True,
        ssl_disabled=True,
        client_flag=CLIENT.MULTI_STATEMENTS,
        init_command=PLAIN_SESSION,
    )


def mysql_rows(url, sql):
    """The rows of the first statement."""
    with connect(url) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        rows = list(cursor.fetchall())
        while cursor.nextset():
            pass
        return rows


def adapt(script):
    """Standard SQL as MySQL would have it written."""

    def adapt_part(part):
        if part.startswith('"'):
            return f"`{part[1:-1]}`"
        if part.startswith("'"):
            return part.replace("\\", "\\\\")
        part = re.sub(r"\bTIMESTAMP\b(?!\s*$)", "DATETIME", part, flags=re.I)
        return re.sub(r"\bTEXT\b", "VARCHAR(255)", part, flags=re.I)

    return "".join(map(adapt_part, QUOTED_OR_COMMENT.split(script)))


def other_sessions(url, condition="TRUE"):
    sql = "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"
    return [number for (number,) in mysql_rows(url, f"{sql} AND {condition}")]


def disconnect(url):
    for number in other_sessions(url):
        with suppress(pymysql.OperationalError):  # it has ended by itself
            mysql_rows(url, f"KILL {number}")
    wait_until(lambda: not other_sessions(url))


@pytest.fixture(scope="session")
def mysql_server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def mysql(mysql_server):
    def create(script):
        return mysql_server.create(adapt(script))

    return Engine(
        "mysql",
        create,
        mysql_rows,
        create((SHOP / "data.sql").read_text()),
        values={
            "18446744073709551615": ("integer", "18446744073709551615"),
            "1.50": ("decimal", "1.50"),
            "1 / 3": ("decimal", "0.3333333333333333"),
            "1e0 / 3": ("float", 1 / 3),
            "TRUE": ("integer", 1),
            "UNHEX('00ff')": ("binary", "\\x00ff"),
            "TIME '-838:59:59'": ("time", "-838:59:59"),
            "TIMESTAMP '2026-02-03 04:05:06.120'": ("timestamp", "2026-02-03T04:05:06.120"),
            "JSON_OBJECT('a', 1)": ("json", '{"a": 1}'),
            "MONTHNAME('2026-03-01')": ("text", "March"),
        },
        escapes=[
            "COMMIT",
            "START TRANSACTION READ WRITE",
            "SET SESSION TRANSACTION READ WRITE",
            "SET GLOBAL max_connections = 10",
            "SET STATEMENT tx_read_only = 0 FOR DELETE FROM refunds RETURNING id",
            "/*!DELETE FROM refunds RETURNING id*/",
            "TRUNCATE refunds",
            "OPTIMIZE TABLE refunds",
            "CREATE TEMPORARY TABLE scratch (a integer)",
            "LOCK TABLES refunds READ",
            "DO GET_LOCK('held', 0)",
            "WITH one AS (SELECT 1) DELETE FROM refunds",
            "SELECT * FROM refunds FOR UPDATE",
            "SELECT 1 INTO @kept",
            f"SELECT * FROM refunds INTO OUTFILE '{mysql_server.folder}/out'",
            f"(SELECT 1 /*!INTO DUMPFILE '{mysql_server.folder}/out'*/)",
            "LOAD DATA LOCAL INFILE 'rows.csv' INTO TABLE refunds",
        ],
        count_running=lambda url: len(other_sessions(url, "info LIKE '%orders%'")),
        disconnect=disconnect,
    )
