"""The explorer's HTTP server, on loopback alone."""

import os
import secrets
import socket
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import uvicorn
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from wordtide.core.errors import UserError
from wordtide.explorer.declaring import Download
from wordtide.explorer.desk import Desk
from wordtide.explorer.guard import HOST, Guard, refusal
from wordtide.explorer.pages import Page, gate_page
from wordtide.explorer.watching import Superseded

# The same port each time keeps the addresses of selections good.
USUAL_PORTS = range(3100, 3120)


def _response(found: object) -> Response:
    if isinstance(found, Page):
        return HTMLResponse(found.markup, headers={"Content-Security-Policy": found.policy})
    if isinstance(found, Download):
        saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(found.name, safe='')}"}
        return Response(found.content, media_type=found.media_type, headers=saved_as)
    return Response(to_json(found, inf_nan_mode="null"), media_type="application/json")


def _posted(do: Callable[[str, bytes, str | None], object]) -> Callable[[Request], Awaitable[Response]]:
    """An endpoint for a function of the name in the path, the body, and the results that the page shows."""

    async def endpoint(request: Request) -> Response:
        name, results = request.path_params.get("name", ""), request.headers.get("wordtide-results")
        try:
            body = await request.body()
            return await run_in_threadpool(lambda: _response(do(name, body, results)))
        except UserError as error:
            return refusal(409 if isinstance(error, Superseded) else 400, str(error))
        except OSError as error:
            return refusal(400, f"{error}. Mend that, and try again.")
        except ClientDisconnect:
            return refusal(400, "The request was cut short.")

    return endpoint


def _failure(request: Request, error: Exception) -> Response:
    return refusal(500, "That failed. The terminal in which the explorer runs tells why.")


def _application(desk: Desk) -> Starlette:
    posted: dict[str, Callable[[str, bytes, str | None], object]] = {
        "/ask/{name}": desk.ask,
        "/save/{name}": desk.save,
        "/coding/{name}": desk.code,
        "/undo/{name}": lambda saved, *_: desk.undo(saved),
        "/refresh": lambda *_: desk.refresh(),
        "/status": lambda *_: desk.status(),
    }
    routes = [Route(path, _posted(do), methods=["POST"]) for path, do in posted.items()]
    page = Route("/", lambda request: _response(desk.page()))
    return Starlette(routes=[page, *routes], exception_handlers={Exception: _failure})


def _listen(port: int | None) -> socket.socket:
    for candidate in (*USUAL_PORTS, 0) if port is None else (port,):
        try:
            return socket.create_server((HOST, candidate))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
    raise UserError(
        f"Port {port} cannot be used ({reason}). Choose another with --port, or for `serve` with --explorer-port."
    )


@contextmanager
def serving_explorer(folder: Path, port: int | None = None, *, ahead: bool = True) -> Iterator[str]:
    """Serve a study or a frozen result on threads of this process. Gives the link that opens it.

    With `ahead`, it builds the page and the index before the first visit.
    """
    with _listen(port) as listener:
        port, token, desk = listener.getsockname()[1], secrets.token_urlsafe(24), Desk(folder, ahead=ahead)
        guarded = Guard(_application(desk), port, token, _response(gate_page()))
        config = uvicorn.Config(
            guarded,
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
        )
        server = uvicorn.Server(config)
        # No thread is a daemon: Python would end one in the midst of DuckDB, which aborts the process.
        thread = threading.Thread(target=server.run, args=[[listener]])
        try:
            thread.start()
            threading.Thread(target=desk.follow).start()
            yield f"http://{HOST}:{port}/?token={token}"
        finally:
            server.should_exit = True
            desk.close()
            thread.join(3)
