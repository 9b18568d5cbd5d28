import io

import pytest
from django.core.management import call_command


@pytest.fixture
def run(db):
    """Runs a command, and returns what it printed."""

    def command(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
        return out.getvalue()

    return command


@pytest.fixture
def load(run, tmp_path):
    """Imports files with this content."""

    def import_plays(*contents, options=""):
        paths = [tmp_path / f"file-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run("import_plays", *paths, *options.split())

    return import_plays


@pytest.fixture(autouse=True)
def backup_folder(request, tmp_path):
    folder = request.getfixturevalue("settings").BACKUP_DIR = tmp_path / "backups"
    return folder
