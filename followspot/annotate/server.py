"""The page's server. It listens on loopback, and answers only the page that has its token."""

import hmac
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from socketserver import TCPServer, ThreadingMixIn
from threading import Event, Thread
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from bottle import Bottle, HTTPError, request, response

from followspot.annotate import edits, views
from followspot.annotate.session import Session
from followspot.errors import InputError
from followspot.tracks.rows import SURE

PAGE = Path(__file__).with_name("page")
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")  # a tunnel may change the port
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
MOST_SHRINK = 16


class Site:
    """Every path starts with the token. With `picking`, the page only asks for first boxes."""

    def __init__(self, session: Session, picking: bool) -> None:
        self.session, self.picking = session, picking
        self.token, self.finished = secrets.token_urlsafe(24), Event()
        self.files = {path.name: path for path in PAGE.iterdir() if path.suffix in TYPES}
        self.app = app = Bottle()
        app.add_hook("before_request", self._guard)
        app.add_hook("after_request", lambda: response.headers.update(HEADERS))
        app.install(_explaining)
        app.default_error_handler = _as_text
        app.get("/<token>/", callback=lambda token: self._file("index.html"))
        app.get("/<token>/<name>", callback=lambda token, name: self._file(name))
        app.get("/<token>/api/video", callback=self._video)
        app.get("/<token>/api/state", callback=lambda token: views.state(session))
        app.get("/<token>/api/rows/<number:int>", callback=self._rows)
        app.get("/<token>/api/picture/<number:int>/<shrink:int>", callback=self._picture)
        app.post("/<token>/api/edit", callback=self._edit)
        app.post("/<token>/api/finish", callback=lambda token: self.finished.set())

    @contextmanager
    def serving(self, port: int) -> Iterator[tuple[str, int]]:
        """Gives the page's address, and its port."""
        try:
            server = make_server("127.0.0.1", port, self.app, _Server, _Handler)
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot serve the page on port {port}: {error}") from None
        with server:
            Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/{self.token}/", server.server_port
            finally:
                server.shutdown()

    def _guard(self) -> None:
        host, token = request.environ.get("HTTP_HOST", ""), request.path.split("/")[1]
        own_origin = f"http://{host}"
        if not (
            LOOPBACK.fullmatch(host)
            and request.environ.get("HTTP_ORIGIN", own_origin) == own_origin
            and hmac.compare_digest(token.encode(), self.token.encode())
        ):
            raise HTTPError(403, "Open the whole address that followspot printed.")

    def _file(self, name: str) -> bytes:
        if name not in self.files:
            raise HTTPError(404, "There is no such page.")
        response.content_type = f"{TYPES[self.files[name].suffix]}; charset=utf-8"
        return self.files[name].read_bytes()

    def _video(self, token: str) -> dict[str, Any]:
        reel, store = self.session.reel, self.session.store
        return {
            "name": Path(reel.footage.label).absolute().name,
            "size": reel.size,
            "length": len(reel.numbers),
            "rate": float(reel.footage.rate),
            "trackers": self.session.trackers,
            "out": store and store.out.name,
            "picking": self.picking,
            "sure": SURE,
        }

    def _rows(self, token: str, number: int) -> dict[str, Any]:
        return views.frame_rows(self.session, number)

    def _picture(self, token: str, number: int, shrink: int) -> bytes:
        picture = self.session.reel.jpeg(number, min(shrink, MOST_SHRINK))
        response.content_type = "image/jpeg"
        return picture

    def _edit(self, token: str) -> dict[str, Any]:
        edits.perform(self.session, request.json)
        return views.state(self.session)


def _explaining(route: Callable[..., Any]) -> Callable[..., Any]:
    def explained(**arguments: Any) -> Any:
        try:
            return route(**arguments)
        except (InputError, OSError) as error:
            raise HTTPError(400, str(error)) from None

    return explained


def _as_text(error: HTTPError) -> str:
    response.content_type = "text/plain; charset=utf-8"
    response.headers.update(HEADERS)
    return error.body


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64

    def server_bind(self) -> None:
        """Without the look-up of the host's name, which may ask the network and take seconds."""
        TCPServer.server_bind(self)
        self.server_name, self.server_port = self.socket.getsockname()
        self.setup_environ()

    def handle_error(self, *request: Any) -> None:
        """A browser drops connections at will. Bottle reports the routes' own errors."""


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *line: Any) -> None:
        """Each line would hold the token."""
