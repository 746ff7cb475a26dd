"""Serves a folder to a browser on this machine, and on no other."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Post = Callable[[str, Any], object]
"""Gets the last part of a POST's path and its JSON body, and gives the JSON reply."""

_TYPES = {".js": "text/javascript", ".wasm": "application/wasm"}


@contextmanager
def serve(folder: Path, post: Post | None = None) -> Iterator[str]:
    """Gives the folder's address. Its random path keeps other users and other pages out."""
    root = f"/{secrets.token_urlsafe(12)}/"

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = SimpleHTTPRequestHandler.extensions_map | _TYPES

        def __init__(self, *arguments: Any) -> None:
            with suppress(ConnectionError):  # The browser has gone.
                super().__init__(*arguments, directory=str(folder))

        def parse_request(self) -> bool:
            if not super().parse_request():
                return False
            if not self.path.startswith(root):
                self.send_error(HTTPStatus.NOT_FOUND)
                return False
            self.path = self.path[len(root) - 1 :]
            return True

        def do_POST(self) -> None:
            try:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)))
            except ValueError:
                return self.send_error(HTTPStatus.BAD_REQUEST)
            if post is None:
                return self.send_error(HTTPStatus.METHOD_NOT_ALLOWED)
            reply = json.dumps(post(self.path.rpartition("/")[2], body)).encode()
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def end_headers(self) -> None:
            # Browsers give their finest clock only to a page that is isolated so.
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
            super().end_headers()

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.2,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{root}"
        finally:
            server.shutdown()
