"""What differs between machines, with stand-ins for the machines."""

import os
import re
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.backends.postgresql.features import DatabaseFeatures
from packaging.requirements import Requirement

import run as starter
from clubsite import environment

ROOT = starter.ROOT


@pytest.mark.parametrize(
    ("machine", "built"),
    [("x86_64", True), ("AMD64", True), ("aarch64", True), ("arm64", True), ("ARM64", False), ("armv7l", False)],
)
def test_the_compiled_driver_is_asked_for_only_where_it_is_built(machine, built):
    line = re.search(f"^{starter.DRIVER}.*", (ROOT / "requirements.txt").read_text(), re.M)[0]
    assert Requirement(line).marker.evaluate({"platform_machine": machine}) == built


def test_the_installation_does_without_the_compiled_driver(monkeypatch, tmp_path):
    commands = []

    def call(command, **_):
        commands.append(command)
        return "-r" in command or any(starter.DRIVER in word for word in command)

    monkeypatch.setattr(starter, "VENV", tmp_path)
    monkeypatch.setattr(starter.subprocess, "call", call)
    starter.install("requirements.txt")
    assert {"Django", "psycopg"} <= {word.partition("==")[0] for word in commands[-1]}
    assert (tmp_path / "requirements.txt.installed").exists()


def test_a_missing_driver_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgresql://127.0.0.1/club")
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(ImproperlyConfigured, match="libpq5"):
        environment.database(tmp_path)


def test_the_docs_name_the_least_postgresql():
    (least,) = DatabaseFeatures.minimum_database_version
    assert f"PostgreSQL {least} or newer" in (ROOT / "docs/deployment.md").read_text(encoding="utf-8")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has settings of its own")
def test_sqlite_flushes_the_drive_at_each_commit(db):
    with connection.cursor() as cursor:
        assert [cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [2, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="The script is for Debian")
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("postgresql://ann:pa$word@127.0.0.1/club?sslmode=require&connect_timeout=9", None),
        ("a b; `c` $(d) 'e' #f=", None),
        ("  'a\\b $c'  \r", "a\\b $c"),
        ('"a\\"b\\$c\\d"', 'a"b$c\\d'),
        ("a\\\nb\\\\c\\&", "ab\\c&"),
        ("a\\\\", "a\\"),
    ],
)
def test_the_servers_command_reads_the_variables_as_systemd_does(tmp_path, written, meant):
    variables = tmp_path / "clubsite.env"
    variables.write_text(f"# A=1\n\n; A remark\nNo sign\nVALUE={written}\n CLUB_DATA_DIR = {tmp_path}")
    for name, code in {"id": "echo 0", "runuser": 'printf "%s|%s|%s" "$VALUE" "$PWD" "$6"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{code}\n")
        (tmp_path / name).chmod(0o700)
    script = (ROOT / "deploy/clubsite").read_text().replace("/etc/clubsite.env", str(variables))
    command, path = ["sh", "-c", script, "clubsite", "reset_link", "a $b"], f"{tmp_path}:{os.environ['PATH']}"
    assert subprocess.check_output(command, env={"PATH": path}, text=True) == f"{meant or written}|{tmp_path}|a $b"
