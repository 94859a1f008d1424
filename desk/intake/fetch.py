"""Downloads one URL that a user asked for, within limits, and from no private address unless allowed."""

import http.client
import io
import ipaddress
import mimetypes
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from typing import IO
from urllib.parse import unquote, urljoin

import certifi
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from engine.errors import FactloupeError
from engine.records import Progress, quietly

MAX_BYTES = 50 * 2**20
MAX_SECONDS = 30.0
SILENT_SECONDS = 60.0
"""How long a server may send nothing, however long the whole may take."""
MAX_REDIRECTS = 5
USER_AGENT = "Factloupe (a fact-checking workbench)"

_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


class FetchError(FactloupeError):
    """A URL was refused, or could not be downloaded."""


@dataclass(frozen=True)
class Fetched:
    name: str
    """A file name, whose suffix fits the type that the server stated."""
    content: bytes


@dataclass(frozen=True)
class Terms:
    """How one download is made."""

    max_bytes: int
    seconds: float
    allow_private: bool = False
    secrets: Mapping[str, str] = field(default_factory=dict)
    """Headers for the first address alone. A redirect does not get them."""
    progress: Progress = quietly


class RefusedError(FetchError):
    """The server answered, but not with what was asked for."""

    def __init__(self, host: str | None, status: int) -> None:
        super().__init__(f"{host} answered with status {status}.")
        self.status = status


class _Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds, self.end = seconds, time.monotonic() + seconds

    def left(self) -> float:
        """Raises `FetchError` once no time is."""
        if (left := self.end - time.monotonic()) <= 0:
            raise FetchError(f"The download took longer than {self.seconds:g} seconds.")
        return left


def fetch(url: str, *, allow_private: bool = False) -> Fetched:
    """Downloads a page or a picture into memory."""
    name = download(url, content := io.BytesIO(), Terms(MAX_BYTES, MAX_SECONDS, allow_private))
    return Fetched(name, content.getvalue())


def download(url: str, out: IO[bytes], terms: Terms) -> str:
    """Writes the content to `out`, and returns a file name whose suffix fits its type."""
    deadline, secrets = _Deadline(terms.seconds), terms.secrets
    try:
        for _ in range(MAX_REDIRECTS + 1):
            target = _target(url)
            with ExitStack() as stack:
                response = _get(stack, target, deadline, terms.allow_private, secrets)
                if location := response.get_redirect_location():
                    url, secrets = urljoin(target.url, location), {}
                    continue
                _copy(response, target, out, terms)
                deadline.left()  # A reply cut off at the deadline can look whole.
                return _name(target, response.headers.get("Content-Type", ""))
    except socket.gaierror as error:
        raise FetchError(f"The host of {url[:200]!r} was not found.") from error
    except ssl.SSLCertVerificationError as error:
        raise FetchError(f"The certificate of {url[:200]!r} cannot be trusted.") from error
    except (OSError, ValueError, HTTPError, http.client.HTTPException) as error:
        deadline.left()
        raise FetchError(
            f"{url[:200]!r} could not be downloaded: the address or the connection is broken."
        ) from error
    raise FetchError(f"The address redirects more than {MAX_REDIRECTS} times.")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms lead to the IPv4 address inside them.
        inner = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner or ip.is_site_local:
            return bool(inner) and is_public(str(inner))
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def _target(url: str) -> Url:
    target = parse_url(url.strip())
    if target.scheme not in _PORTS or not target.host:
        raise FetchError(f"{url[:200]!r} is not an http or https address.")
    return target


def _get(
    stack: ExitStack, target: Url, deadline: _Deadline, allow_private: bool, secrets: Mapping[str, str]
) -> BaseHTTPResponse:
    host = (target.host or "").strip("[]")
    link = stack.enter_context(
        _connect(host, target.port or _PORTS[target.scheme or ""], deadline, allow_private)
    )
    # A timeout counts per read, so a server that drips bytes is stopped from outside.
    watchdog = threading.Timer(deadline.left(), _cut, [stack.enter_context(link.dup())])
    watchdog.daemon = True
    watchdog.start()
    stack.callback(watchdog.cancel)
    if target.scheme == "https":
        link = stack.enter_context(_tls().wrap_socket(link, server_hostname=host))
    connection = HTTPConnection(host, timeout=min(deadline.left(), SILENT_SECONDS))
    connection.sock = link
    headers = {"Host": target.netloc or host, "User-Agent": USER_AGENT, "Accept": "*/*", **secrets}
    connection.request("GET", target.request_uri, headers=headers, preload_content=False)
    response = connection.getresponse()
    stack.callback(response.close)
    return response


def _connect(host: str, port: int, deadline: _Deadline, allow_private: bool) -> socket.socket:
    """The name is looked up once, and the addresses that were checked are the ones dialled."""
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not allow_private and not all(map(is_public, addresses)):
        raise FetchError(f"{host} is a private address. An admin can allow those in the desk's settings.")
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), min(5, deadline.left()))
    return socket.create_connection((addresses[-1], port), min(SILENT_SECONDS, deadline.left()))


def _copy(response: BaseHTTPResponse, target: Url, out: IO[bytes], terms: Terms) -> None:
    if response.status != http.client.OK:
        raise RefusedError(target.host, response.status)
    too_large = FetchError(f"The download is larger than {terms.max_bytes >> 20} MB.")
    if (stated := response.length_remaining or 0) > terms.max_bytes:
        raise too_large
    size = 0
    for block in response.stream(2**16):
        if (size := size + len(block)) > terms.max_bytes:
            raise too_large
        terms.progress("Downloading", min(response.tell() / stated, 1) if stated else 0)
        try:
            out.write(block)
        except OSError as error:
            raise FetchError(f"The download cannot be saved: {error.strerror}.") from error


def _name(target: Url, content_type: str) -> str:
    name = PurePosixPath(unquote(target.path or "")).name or target.host or ""
    kind = content_type.partition(";")[0].strip().lower()
    if kind == "application/octet-stream" or mimetypes.guess_type(name)[0] == kind:
        return name
    return name + (mimetypes.guess_extension(kind) or "")


def _cut(link: socket.socket) -> None:
    with suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS comes with no certificates.
    return context
