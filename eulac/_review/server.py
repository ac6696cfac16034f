"""The server of ``eulac review``, for one person's browser on the same machine."""

import secrets
import socket
from collections.abc import Callable
from typing import Any

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .desk import Answer, Batch, Decision, Desk, Draw, Undo
from .page import page

LOOPBACK = "127.0.0.1"
MOST_BYTES = 10_000_000  # of a request, which may name every row on the page
HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    """Keeps out other sites, by Host and Origin, and other users, by the token in the path."""

    def __init__(self, port: int, routes: Callable[[str], ASGIApp]):
        self._hosts = {f"{LOOPBACK}:{port}", f"localhost:{port}"}
        self._token, ticket = secrets.token_hex(16), secrets.token_hex(16)
        self._tickets, self._app = [ticket], routes(self._token)
        self.address = f"http://{LOOPBACK}:{port}/{self._token}/"
        # Other users can read a browser's command line, so the address given there works once.
        self.launch_address = f"http://{LOOPBACK}:{port}/{ticket}/"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._chosen(scope)(scope, receive, sending)

    def _chosen(self, scope: Scope) -> ASGIApp:
        headers, given = Headers(scope=scope), scope["path"][1:].partition("/")[0].encode()
        host = headers.get("host")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers its own page only.", 403)
        if secrets.compare_digest(given, self._token.encode()):
            return self._app
        if any(secrets.compare_digest(given, ticket.encode()) for ticket in self._tickets):
            self._tickets.clear()
            return RedirectResponse(self.address)
        return PlainTextResponse("Open the address that `eulac review` has printed.", 403)


def _change(name: str, kind: type[BaseModel], act: Callable[[Any], Any]) -> Route:
    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for part in request.stream():
            if len(body := body + part) > MOST_BYTES:
                return PlainTextResponse("The request is too large.", 413)
        return JSONResponse(await run_in_threadpool(act, kind.model_validate_json(body)))

    return Route(f"/{name}", endpoint, methods=["POST"])


def _refusal(_: Request, error: Exception) -> Response:
    text = "the request is malformed." if isinstance(error, ValidationError) else str(error)
    return PlainTextResponse(text[:1].upper() + text[1:], 400)


def application(desk: Desk, token: str) -> Starlette:
    html = page(None)

    def image(request: Request) -> Response:
        content = desk.image(request.path_params["key"], "large" in request.query_params)
        return Response(content, 200 if content else 404, media_type="image/webp")

    routes = [
        Route("/", lambda _: HTMLResponse(html)),
        Route("/content", lambda _: Response(desk.content(), media_type="application/json")),
        Route("/state", lambda _: JSONResponse(desk.state())),
        Route("/map", lambda own: JSONResponse(desk.map(own.query_params.get("edition", "")))),
        Route("/progress", lambda _: JSONResponse(desk.progress())),
        Route("/image/{key}", image),
        _change("decide", Decision, desk.decide),
        _change("undo", Undo, desk.undo),
        _change("audit", Draw, desk.audit),
        _change("answer", Answer, desk.answer),
        _change("scan", Batch, desk.scan),
    ]
    refusals = {ValueError: _refusal, OSError: _refusal}
    return Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=refusals)


class Server:
    """It takes connections from the moment that it is made, and answers them once it runs."""

    def __init__(self, desk: Desk, port: int = 0):
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise ValueError(f"port {port} cannot be used: {error.strerror}.") from None
        self._desk, port = desk, self._socket.getsockname()[1]
        self.guard = Guard(port, lambda token: application(desk, token))
        config = uvicorn.Config(
            self.guard,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        try:
            self._server.run([self._socket])
        finally:
            self._desk.rescan.stop()

    def stop(self) -> None:
        self._server.should_exit = True
