"""Requests that are too large, which must be answered before their bodies have been sent."""

import re
import socket
from http.client import HTTPResponse

from benchmarks.servers import HOST
from tests.faults.clients import HANG, Client, assert_no_traceback, fill, rows

MB = 10**6


def answer(site, path, *headers, body=b""):
    """The status and text that the start of a request gets."""
    with socket.create_connection((HOST, site.port), HANG) as connection:
        connection.sendall("\r\n".join([f"POST {path} HTTP/1.1", f"Host: {HOST}", *headers, "", ""]).encode() + body)
        (response := HTTPResponse(connection)).begin()
        text = response.read().decode()
        assert response.will_close
        return response.status, text


def limit(site, path, size, *headers):
    status, text = answer(site, path, f"Content-Length: {size}", *headers)
    assert status == 413
    return int(re.search(r"(\d+) MB", text)[1])


def test_only_uploads_may_be_large_and_only_from_those_who_may_upload(site):
    restore = re.search(r"(/setup/\S+)", site.log.read_text())[1] + "restore/"
    assert limit(site, restore, 2000 * MB) == 536
    assert limit(site, "/setup/wrong/restore/", 3 * MB) == 2
    assert "is not a Clubsite backup" in Client(site).post(restore, files={"backup": bytes(3 * MB)}).text

    organizer, member = fill(site, sessions=1, organizers=2)
    rows(site, "UPDATE players_member SET is_superuser = false WHERE username = 'olga1'")
    as_organizer, as_member = (f"Cookie: sessionid={keys['login']}" for keys in (organizer, member))
    for path in ("/accounts/login/", "/api/v1/calculate", "/manage/import/", "/nowhere/", restore):
        assert limit(site, path, 150 * MB) == 2
    assert limit(site, "/manage/import/", 3 * MB, as_member) == 2
    assert limit(site, "/sessions/new/", 3 * MB, as_organizer, "Expect: 100-continue") == 2
    assert limit(site, "/manage/import/", 101 * MB, as_organizer) == 100
    assert Client(site, **organizer).upload(b"Date,Game,Ann,Bo\n2024-03-04,Azul,61,40".ljust(3 * MB, b"\n"))

    unending = b"%x\r\n" % (150 * MB) + bytes(5 * 2**19)
    assert answer(site, "/accounts/login/", "Transfer-Encoding: chunked", body=unending)[0] == 413
    assert_no_traceback(site)
