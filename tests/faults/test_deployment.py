"""The recipes of docs/deployment.md, on loopback."""

import io
import os
import re
import shutil
import subprocess
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest
import requests
import segno
from requests.adapters import HTTPAdapter

from benchmarks.servers import HOST, MANAGE, Site, free_port
from clubsite import server
from tests.faults.clients import Client, fill, rows, value
from tests.helpers import PASSWORD

NAME = "club.test"
LOCAL_ONLY = f"""admin unix/admin.sock
    default_bind {HOST}
    local_certs
    skip_install_trust
    auto_https disable_redirects"""


def device(port, folder):
    """A browser for which the club's name leads to Caddy on loopback, and which checks its certificate."""
    browser = Client(SimpleNamespace(url=f"https://{HOST}:{port}"))
    browser.address = f"https://{NAME}:{port}"
    browser.http.mount("https://", adapter := HTTPAdapter())
    adapter.init_poolmanager(1, 1, server_hostname=NAME)
    browser.http.verify = str(folder / "caddy/pki/authorities/local/root.crt")
    browser.http.headers.update({"Host": f"{NAME}:{port}", "Origin": browser.address})
    return browser


def caddy_options(folder):
    home = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    return {"cwd": folder, "env": home | {"PATH": os.environ["PATH"]}}


@pytest.fixture
def club_url():
    """Whether CLUB_URL is set."""
    return True


@pytest.fixture
def behind_caddy(need, tmp_path, club_url):
    """The site, and a browser that reaches it through deploy/Caddyfile with a certificate from Caddy's own CA."""
    need(shutil.which("caddy"), "Caddy")
    browser = device(free_port(), tmp_path)
    site = Site(tmp_path / "data", CLUB_URL=browser.address if club_url else "")
    config = (MANAGE.parent / "deploy/Caddyfile").read_text()
    changes = {
        "admin unix//var/lib/caddy/admin.sock": LOCAL_ONLY,
        "club.example.org": browser.address,
        ":8000": f":{site.port}",
        "15s": "1s",
    }
    for old, new in changes.items():
        assert config.count(old) == 1
        config = config.replace(old, new)
    (tmp_path / "Caddyfile").write_text(config)
    with (
        site,
        (tmp_path / "caddy.log").open("w") as log,
        subprocess.Popen(["caddy", "run"], stderr=log, **caddy_options(tmp_path)) as caddy,
    ):
        try:
            for _ in range(200):
                with suppress(OSError):
                    browser.get("/healthz")
                    break
                time.sleep(0.1)
            yield site, browser
        finally:
            caddy.kill()


def set_up(site, browser):
    link = re.search(r"(/setup/\S+)", site.log.read_text())[1]
    club = {"name": "Meeples", "time_zone": "UTC", "language": "en", "username": "olga"}
    return browser.post(link, club | {"password1": PASSWORD, "password2": PASSWORD})


def test_https_is_used_throughout(behind_caddy):
    site, browser = behind_caddy
    response = set_up(site, browser)
    cookies = response.raw.headers.getlist("Set-Cookie")
    assert {"sessionid", "csrftoken"} <= {cookie.split("=")[0] for cookie in cookies}
    assert all("; Secure" in cookie for cookie in cookies)
    assert response.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert browser.get("/static/site.css").status_code == 200
    browser.post("/manage/invite/")
    assert f"{browser.address}/join/" in browser.get("/manage/invite/").text
    assert Client(site).get("/").headers["Location"].startswith("https://")
    assert Client(site).get("/healthz").text == "ok\n"
    assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING")


@pytest.mark.parametrize("club_url", [False])
def test_a_second_device_comes_by_the_name_in_the_settings(behind_caddy):
    site, phone = behind_caddy
    laptop = Client(site, **fill(site, sessions=1)[0])
    assert site.run("reset_link", "olga0").startswith(f"{site.url}/accounts/reset/")
    assert "This is not the club" in phone.get("/accounts/login/").text
    club = {"name": "Meeples", "time_zone": "UTC", "language": "en", "min_sessions": 3, "inactive_days": 180}
    assert laptop.post("/manage/club/", club | {"address": phone.address}).is_redirect

    laptop.post("/manage/invite/")
    link = re.search(f"{phone.address}(/join/[^/]+/)", laptop.get("/manage/invite/").text)[1]
    joined = phone.post(link, {"username": "eve", "claimed_name": "Eve", "password1": PASSWORD, "password2": PASSWORD})
    assert joined.is_redirect
    assert all("; Secure" in cookie for cookie in joined.raw.headers.getlist("Set-Cookie"))
    assert phone.get("/leaderboard/").status_code == 403
    eve = value(site, "SELECT id FROM players_member WHERE username = 'eve'")
    laptop.post(f"/manage/members/{eve}/", {"action": "approve", "player": "Eve"})
    assert phone.get("/leaderboard/").status_code == 200
    assert phone.post("/accounts/", {"label": "Other"}, headers={"Origin": "https://other.test"}).status_code == 403
    phone.post("/accounts/", {"label": "Phone"})
    assert rows(site, f"SELECT label FROM players_token WHERE member_id = {eve}") == [("Phone",)]


def test_caddy_reloads(behind_caddy, tmp_path):
    _, browser = behind_caddy
    config = tmp_path / "Caddyfile"
    config.write_text(config.read_text().replace("\treverse_proxy", "\theader X-Edited yes\n\treverse_proxy"))
    subprocess.run(["caddy", "reload", "--config", config, "--force"], check=True, **caddy_options(tmp_path))
    browser.http.close()
    assert browser.get("/healthz").headers["X-Edited"] == "yes"


def test_no_log_holds_a_token(behind_caddy, tmp_path):
    site, browser = behind_caddy
    set_up(site, browser)
    browser.post("/manage/invite/")
    browser.post("/manage/display/")
    tokens = {kind: value(site, f"SELECT token FROM players_link WHERE kind = '{kind}'") for kind in ("join", "wall")}
    reset = re.search(r"/accounts/reset/\w+/([^/]+)/", site.run("reset_link", "olga"))
    links = [f"/{kind}/{token}/" for kind, token in tokens.items()] + [reset[0]]
    browser.token = site.run("create_token", "olga").strip()
    for link in links:
        assert browser.get(f"{link}typo").status_code == 404
        assert browser.post(link, headers={"X-CSRFToken": ""}).status_code == 403
    assert browser.api("POST", "sessions", {}).status_code == 422
    site.stop()
    assert browser.get(links[0], headers={"Referer": links[1]}).status_code == 502
    assert browser.api("GET", "sessions").status_code == 502

    logs = site.log.read_text() + (tmp_path / "caddy.log").read_text()
    assert "Not Found: /join/…" in logs
    assert "connection refused" in logs
    secrets = [*tokens.values(), reset[1], browser.token, browser.cookies["sessionid"], PASSWORD]
    assert [secret for secret in secrets if secret in logs] == []


def test_a_host_that_other_devices_can_reach_gets_a_qr_code(tmp_path):
    site, expected, lines = Site(tmp_path / "data"), io.StringIO(), []
    address = f"http://127.0.0.2:{site.port}"
    with site.spawn("serve", "--host=127.0.0.2", f"--port={site.port}", stdout=subprocess.PIPE, text=True) as process:
        try:
            while "Ctrl+C" not in (line := next(process.stdout)):
                lines.append(line)
            with requests.Session() as phone:
                phone.trust_env = False
                assert phone.get(f"{address}/accounts/login/", timeout=30).ok
        finally:
            process.terminate()
    segno.make_qr(address).terminal(out=expected, compact=True)
    assert expected.getvalue() in "".join(lines)
    assert process.returncode == 0


def test_the_home_network_comes_first(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", ("fe80::1", 0, 0), "169.254.3.4", "192.168.1.20"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in own])
    monkeypatch.setattr(server.ifaddr, "get_adapters", lambda: [adapter])
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000))
    assert server.addresses(listener) == ["http://192.168.1.20:8000", "http://172.17.0.1:8000"]
