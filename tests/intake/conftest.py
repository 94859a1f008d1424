import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def site(monkeypatch):
    """A server on loopback, whose `pages` a test fills. Nothing else can be looked up or dialled.

    `names` stands in for DNS, and a connection to an address in `routes` is led to this server.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.headers["Host"], self.path))
            page = server.pages.get(self.path, (404, {}, b""))
            status, headers, body = (200, {}, page) if isinstance(page, bytes) else page
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(OSError):
                for block in [body] if isinstance(body, bytes) else body:
                    self.wfile.write(block)

        def log_message(self, *_):
            pass

    def look_up(host, port, **_):
        answer = server.names.get(host)
        if answer is None:
            raise socket.gaierror
        return [(0, 0, 0, "", (each, port)) for each in (answer() if callable(answer) else answer)]

    def dial(address, timeout):
        server.dialled.append(address[0])
        assert address[0] in server.routes
        link = socket.socket()
        link.settimeout(timeout)
        link.connect(server.server_address)
        return link

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.asked, server.dialled = {}, [], []
    # 100.1.1.1 only has to count as public. No packet goes to it.
    server.names = {"news.test": ["100.1.1.1"], "inside.test": ["127.0.0.1"]}
    server.routes = {"100.1.1.1", "127.0.0.1"}
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket, "create_connection", dial)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
