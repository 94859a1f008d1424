"""Google's Fact Check Tools, Wikipedia and the ClaimReview feed, played by one server on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

HANG = object()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.server.asked.append((address.path, dict(parse_qsl(address.query)), self.headers))
        reply = self.server.replies.pop(0)
        if reply is HANG:
            self.server.closing.wait()
            return
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, json.dumps(reply).encode())
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def services(monkeypatch):
    """A test lines up `replies`: JSON values, `HANG`, or a status with headers and a body."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.replies, server.closing = [], [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    for name, path in {
        "GOOGLE": "claims:search",
        "WIKIPEDIA": "{language}/api.php",
        "FEED": "data.json",
    }.items():
        monkeypatch.setenv(f"FACTLOUPE_{name}_URL", f"{server.url}/{path}")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()
