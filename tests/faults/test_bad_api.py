"""Requests that schemathesis generates from the API's own description, valid and not."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.faults.bad_values import BAD
from tests.faults.clients import HANG, Client, assert_no_traceback, assert_ratings_right, fill
from tests.faults.mutations import json_variants
from tests.faults.seed import GAMES, PLAYERS
from tests.faults.sizes import size

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_generated_requests(site, tmp_path, report):
    token = fill(site)[0]["token"]
    options = {
        "header": f"Authorization: Bearer {token}",
        "checks": CHECKS,
        "phases": size("fuzzing", "examples,coverage,fuzzing"),
        "max-examples": size(10, 100),
        "seed": 6,
        "request-timeout": HANG,
        "max-redirects": 0,
        "generation-database": "none",
        "suppress-health-check": "all",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/openapi.json", "--no-color"]
    command += [f"--{name}={option}" for name, option in options.items()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
    described = Client(site).get("/api/v1/openapi.json").json()["paths"]
    operations = sum(map(len, described.values()))
    assert f"Tested: {operations}\n" in done.stdout
    report(operations=operations, requests=re.search(r"(\d+) generated", done.stdout)[1])
    assert_no_traceback(site)
    assert_ratings_right(site)


def test_one_bad_value_in_a_good_request(site, report):
    """Generated requests seldom name a real game and real players, so they stop at the first check."""
    client = Client(site, **fill(site, 20)[0])
    seats = [{"player": name, "score": score, "place": None, "team": ""} for score, name in enumerate(PLAYERS[:2])]
    session = {"game": GAMES[0], "played_at": "2020-01-01T10:00Z", "scores": seats, "weight": 1, "duration": 5}
    session |= {"location": "", "notes": "", "variant": "Winter", "expansions": ["Frost"]}
    seats[0] |= {"score": None, "played_as": "Cats", "first": True, "parts": {"Birds": 3, "1": "1+1"}}
    shelf = {"weight": 2, "min_players": 2, "minutes": 5, "bgg_id": 1, "brought_by": PLAYERS[0], "pad": "Birds"}
    contender = {"rating": 1000, "score": 1, "sessions": 3, "deviation": 80, "volatility": 0.06}
    calculation = {"system": "glicko2", "players": [contender, contender | {"score": 2}]}
    requests = [
        ("POST", "sessions", session),
        ("PUT", "sessions/1", session | {"version": ""}),
        ("POST", "players", {"name": "Newcomer"}),
        ("POST", "games", {"name": "Go", "rated": True}),
        ("PUT", "games/1", shelf),
        ("POST", "calculate", calculation),
        ("POST", "calculate", calculation | {"system": "elo", "parameters": {"k": 32, "d": 400, "w": 1}}),
    ]
    odd, failures = [*BAD, "\ud800", None, True, -1, 0, 1e-320, 1e308, 2**31, 10**400, float("nan"), [], {}], []
    for method, path, body in requests:
        assert client.api(method, path, body).ok
        for changed in list(json_variants(body, odd))[:: size(17, 1)]:
            headers = {"Authorization": f"Bearer {client.token}"}
            if client.send(method, f"/api/v1/{path}", headers, data=json.dumps(changed)).status_code >= 500:
                failures.append((method, path, ascii(changed)[:400]))
    report(requests=client.sent)
    assert_no_traceback(site)
    assert not failures
    assert client.api("GET", "sessions").ok
    assert_ratings_right(site)
