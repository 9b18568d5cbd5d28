import gc
import logging
import threading
import time
from typing import Any

import segno
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser
from django.db import connection

from clubsite import server
from core import commands, serving
from core.models import Club
from core.queries import MIGRATIONS, lock
from core.writes import write_lock
from players.models import Link, Member
from transfer import rotation

logger = logging.getLogger(__name__)


class Command(commands.Command):
    help = "Bring the database up to date, then serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=serving.DEFAULT_HOST, help="0.0.0.0 lets other devices on the network in")
        parser.add_argument("--port", type=int, default=serving.DEFAULT_PORT)

    def handle(self, host: str, port: int, **options: Any) -> None:
        with server.listen(host, port) as listener, serving.running_at(server.addresses(listener)[0]):
            self.migrate()
            address, *others = server.addresses(listener)
            address = Club.objects.load().public_address or address
            welcome = self.welcome(address)
            connection.close()
            self.stdout.write(f"Clubsite is running at {address}/")
            for other in others:
                self.stdout.write(f"On another network of this machine: {other}/")
            if host not in ("127.0.0.1", "localhost", "::1"):
                segno.make_qr(address).terminal(out=self.stdout._out, compact=True)
            self.stdout.write(f"{welcome}Its data folder is {settings.DATA_DIR}. Stop it with Ctrl+C.")
            self.stdout.flush()
            threading.Thread(target=_keep_house, daemon=True).start()
            gc.freeze()  # Start-up's objects last for good, so a large replay need not search them for garbage.
            server.serve(listener)

    def migrate(self) -> None:
        lock(MIGRATIONS, "pg_advisory_lock")  # Of several web processes, one migrates at a time.
        if commands.unapplied_migrations() and (backup := rotation.backup_before_migrating()):
            self.stdout.write(f"Backed up to {backup} before upgrading the database.")
        call_command("migrate", verbosity=0)  # Always, in case the last start was cut off before it was done.
        connection.close()

    def welcome(self, address: str) -> str:
        with write_lock():
            if Member.objects.organizers().exists():
                return ""
            link = Link.current(Link.SETUP) or Link.issue(Link.SETUP)
        return f"Set up your club on this one-time link:\n\n    {address}{link.get_absolute_url()}\n\n"


def _keep_house() -> None:
    while True:
        time.sleep(60)
        try:
            rotation.daily_backup()
            call_command("clearsessions")
        except Exception as error:
            logger.error("The daily backup failed, and will be tried again in an hour: %s", error)
        finally:
            connection.close()
        time.sleep(3540)
