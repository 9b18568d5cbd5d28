"""Listening for requests, and telling the person who started the site where it is."""

import ipaddress
import os
import signal
import socket
import sys

import ifaddr
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from clubsite import bodies


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port or --host.") from None


def addresses(listener: socket.socket) -> list[str]:
    """Where the listener can be reached, with a home network's address first."""
    host, port = listener.getsockname()[:2]
    hosts = [host]
    if ipaddress.ip_address(host).is_unspecified:
        own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
        hosts = [ip for ip in own if not ip.startswith(("127.", "169.254."))] or ["127.0.0.1"]
        hosts.sort(key=lambda ip: not ip.startswith("192.168."))
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]


def serve(listener: socket.socket) -> None:
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=6,
        connection_limit=400,
        max_request_body_size=sys.maxsize,  # The channel has the limits.
        ident="Clubsite",
        trusted_proxy=os.environ.get("CLUB_PROXY") or "127.0.0.1",
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
    )
    server.channel_class = bodies.Channel  # type: ignore[union-attr]
    sys.setswitchinterval(0.0005)  # A request that computes for seconds then hardly delays the others.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # Waitress then lets running requests finish.
    server.run()
