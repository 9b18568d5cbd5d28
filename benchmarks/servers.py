"""Real servers on loopback, for the benchmarks and the fault tests.

    with Postgres() as cluster, Site(folder, cluster.create_database()) as site:
        token = site.run("create_token", "olga").strip()
        ...  # Send requests to site.url.

Leave out the database for SQLite. `run` also works before the site has started.
"""

import os
import random
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, Self

import psycopg

HOST = "127.0.0.1"
MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
PATIENCE = 120


def free_port() -> int:
    """One below the ports of outgoing connections, so that none takes it while its server restarts."""
    for port in random.SystemRandom().sample(range(20000, 32000), 100):
        with suppress(OSError), socket.create_server((HOST, port)):
            return port
    raise RuntimeError("No port is free.")


class Site:
    """One `serve` process. Sites with the same folder and database are the same club."""

    process: subprocess.Popen[bytes] | None = None

    def __init__(self, folder: Path, database_url: str = "", **variables: str) -> None:
        self.folder, self.database_url, self.port = folder, database_url, free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.log = folder.with_name(f"{folder.name}-{self.port}.log")  # Outside the folder, whose disk may fill.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("CLUB_", "DJANGO_"))}
        self.environment = inherited | {"CLUB_DATA_DIR": str(folder), "DATABASE_URL": database_url} | variables

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *error: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        assert self.process, "The site is not running."
        return self.process.pid

    def spawn(self, *arguments: object, **options: Any) -> subprocess.Popen[Any]:
        """Start a command against this club. The options are `Popen`'s."""
        command = [sys.executable, str(MANAGE), *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, stdin=subprocess.DEVNULL, **options)

    def run(self, *arguments: object, timeout: float = 600) -> str:
        """What a command prints. If it fails, CommandFailed has its complaint."""
        with self.spawn(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as command:
            try:
                output, complaint = command.communicate(timeout=timeout)
            finally:
                command.kill()
        if command.returncode:
            raise CommandFailed(complaint or output)
        return output

    def start(self) -> Self:
        """Returns once the site answers."""
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = self.spawn("serve", "--host", HOST, "--port", self.port, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE
        while not self.is_healthy():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The site did not start:\n{self.log.read_text()[-4000:]}")
            time.sleep(0.05)
        return self

    def is_healthy(self) -> bool:
        connection = HTTPConnection(HOST, self.port, timeout=10)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(15)
        self.kill()

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None


class CommandFailed(Exception):
    pass


def postgres_programs() -> Path | None:
    """The folder of PostgreSQL's server programs, if they are installed."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


class Postgres:
    """A throw-away cluster with PostgreSQL's default settings, in a new folder under `parent`."""

    def __init__(self, parent: Path | None = None) -> None:
        self.parent, self.port = parent, free_port()
        self.password = secrets.token_hex(16)
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="clubsite-postgres-", dir=self.parent))
        try:
            (self.folder / "password").write_text(self.password)
            if self.user:
                shutil.chown(self.folder, self.user)
                shutil.chown(self.folder / "password", self.user)
            access = "--username=postgres", "--pwfile=password", "--auth=scram-sha-256"
            self._call("initdb", *access, "--encoding=UTF8", "--locale=C", "--no-sync")
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(CommandFailed):
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self) -> None:
        options = f"-h {HOST} -p {self.port} -c unix_socket_directories=''"
        self._call("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self, mode: str = "fast") -> None:
        """`fast` is an ordinary shutdown, and `immediate` is like a crash."""
        self._call("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def create_database(self) -> str:
        """The DATABASE_URL of a new, empty database."""
        server, name = f"postgresql://postgres:{self.password}@{HOST}:{self.port}", f"club_{secrets.token_hex(4)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _call(self, program: str, *arguments: str) -> None:
        programs = postgres_programs()
        if not programs:
            raise RuntimeError("PostgreSQL is not installed. On Debian or Ubuntu: sudo apt install postgresql")
        command = [str(programs / program), f"--pgdata={self.folder / 'data'}", *arguments]
        done = subprocess.run(
            command, cwd=self.folder, user=self.user, capture_output=True, text=True, timeout=PATIENCE
        )
        if done.returncode:
            raise CommandFailed(done.stderr or done.stdout)
