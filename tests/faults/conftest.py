import os

import pytest

from benchmarks.servers import Postgres, Site, postgres_programs

pytest.register_assert_rewrite("tests.faults.clients", "tests.faults.writers")


@pytest.fixture(scope="session")
def need():
    """Skips a test for what the machine lacks, except in CI."""

    def need(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {what}")

    return need


@pytest.fixture(scope="session")
def cluster(need):
    need(postgres_programs(), "PostgreSQL's server programs")
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def vendor(request):
    return request.param


@pytest.fixture
def site(request, vendor, tmp_path):
    """A running site with no club yet."""
    url = request.getfixturevalue("cluster").create_database() if vendor == "postgresql" else ""
    with Site(tmp_path / "data", url) as site:
        yield site


@pytest.fixture
def report(request):
    """Prints a test's figures, which pytest shows with `-rP`."""
    return lambda **figures: print(f"{request.node.name}: {', '.join(f'{name} {n}' for name, n in figures.items())}")
