"""Many clients writing at once."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

from benchmarks.servers import Site
from tests.faults.clients import Client, assert_no_traceback, fill
from tests.faults.sizes import size
from tests.faults.writers import REFUSED, SAVED, Journal, Write

CLIENTS = 16
EACH = size(10, 125)


def crowd(sites, report):
    journal = Journal([Client(*sites, **keys) for keys in fill(sites[0], organizers=CLIENTS)])
    journal.write(EACH)
    report(**journal.fates)
    assert journal.fates[SAVED] + journal.fates[REFUSED] == CLIENTS * EACH
    assert len({(write.action, write.by_api) for write in journal.writes if write.fate == SAVED}) == 6
    journal.check(sites[0])
    for site in sites:
        assert_no_traceback(site)
    return journal


def test_sixteen_clients_lose_nothing(site, report):
    crowd([site], report)


def test_two_web_processes_share_one_postgresql(cluster, tmp_path, report):
    url = cluster.create_database()
    sites = [Site(tmp_path / name, url, CLUB_SECRET_KEY="shared" * 10) for name in ("one", "two")]
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        for site in sites:
            stack.callback(site.stop)
        list(pool.map(Site.start, sites))  # At once, so that both find the database empty.
        journal = crowd(sites, report)

        write = journal.send(Write.random(journal.clients[0], random.Random(2), "added"))
        again = replace(write, session=None)
        again.send()  # To the other process.
        assert again.session == write.session
        first, second = (journal.clients[0].api("GET", "leaderboard").json()["items"] for _ in sites)
        assert first == second != []
