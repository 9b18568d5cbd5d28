"""The real settings, on a scratch data folder. TEST_DATABASE_URL runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("CLUB_")]:
    del os.environ[name]
os.environ["CLUB_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="clubsite-test-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running beside the tests.
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from clubsite.settings import *  # noqa: E402, F403
from clubsite.settings import DATA_DIR, DATABASES, INSTALLED_APPS  # noqa: E402

# Under its short name, pytest-django's live server would look for uncollected files.
INSTALLED_APPS[INSTALLED_APPS.index("django.contrib.staticfiles")] += ".apps.StaticFilesConfig"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}  # A file, so that threads really contend.
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_clubsite_{os.getpid()}"}
