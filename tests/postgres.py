"""A throwaway PostgreSQL cluster on loopback."""

import glob
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

PASSWORD = "owner-secret"


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def server_program(name):
    installed = glob.glob(f"/usr/lib/postgresql/*/bin/{name}")
    installed += glob.glob(f"/opt/homebrew/opt/postgresql*/bin/{name}")
    return shutil.which(name) or max(installed)


class Cluster:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="querent-postgres-"))
        self.port = free_port()
        self.names = (f"db{number}" for number in itertools.count())
        # PostgreSQL will not run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "password").write_text(PASSWORD)

    def __enter__(self):
        self.run(
            "initdb",
            "-U",
            "owner",
            "-A",
            "md5",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
        )
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off -c timezone=UTC"
        self.run("pg_ctl", "-l", "log", "-o", options, "-w", "start")
        return self

    def __exit__(self, *_):
        self.run("pg_ctl", "-m", "immediate", "-w", "stop")
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [server_program(program), "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL
        )

    def url(self, database, login=f"owner:{PASSWORD}"):
        return f"postgres://{login}@127.0.0.1:{self.port}/{database}"

    def create(self, script):
        """The URL of a new database that the script has filled."""
        name = next(self.names)
        postgres_rows(self.url("postgres"), f"CREATE DATABASE {name}")
        postgres_rows(self.url(name), script)
        return self.url(name)


def postgres_rows(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None
