"""Keeps other web pages, and the machine's other users, from the posts and the study's files."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
MOST_BODY_BYTES = 1_000_000
_HOST_NAMES = (HOST, "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


class Guard:
    """Lets a request through only with the token. A visit without it gets the `gate`, a page that holds no data.

    There is no cookie, since a browser would send that to every other port of this machine.
    """

    def __init__(self, app: ASGIApp, port: int, token: str, gate: Response) -> None:
        self._app, self._token, self._gate = app, token.encode(), gate
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in _HOST_NAMES}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": list(message["headers"])}
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.append("Content-Security-Policy", "frame-ancestors 'none'")
            await send(message)

        await (self._instead(Request(scope)) or self._app)(scope, receive, send_guarded)

    def _instead(self, request: Request) -> Response | None:
        headers = request.headers
        # A site can have its own name point here, and would then be of the same origin.
        if (host := headers.get("host", "").lower()) not in self._hosts:
            return refusal(403, f"The explorer answers only at {' and '.join(sorted(self._hosts))}.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "The explorer answers only its own page.")
        if request.method == "GET" and request.scope["path"] == "/":
            return None if self._is_token(request.query_params.get("token", "")) else self._gate
        if not self._is_token(headers.get("authorization", "").removeprefix("Bearer ")):
            return refusal(
                401, "The explorer was started anew. Open the link that it printed, then go on here."
            )
        return _unbounded(headers)

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._token)


def _unbounded(headers: Headers) -> Response | None:
    """The server reads no more of a body than its stated length."""
    if "transfer-encoding" in headers:
        return refusal(411, "A request must state its length.")
    if int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
        return refusal(413, f"A request may have at most {MOST_BODY_BYTES:,} bytes.")
    return None
