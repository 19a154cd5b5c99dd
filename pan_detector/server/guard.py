"""Who may use the server."""

import secrets
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

TOKEN = "PAN_DETECTOR_TOKEN"
_OPEN = "/", "/health"  # they need no token


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Guard:
    """Another site's page shows itself in Origin or, if it has pointed its own name at this machine, in Host.

    With a token, any Host will do: such a page lacks the token, and a shared server's names are not known here.
    """

    app: ASGIApp
    token: str | None

    def _refusal(self, path: str, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not self.token and not is_loopback(name):
            return JSONResponse(
                {"detail": "This server answers only as localhost or 127.0.0.1, so use that address."}, 403
            )
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            return JSONResponse({"detail": "A page from another site cannot use this server."}, 403)
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if not self.token or path in _OPEN:
            return None
        if scheme.lower() == "bearer" and secrets.compare_digest(given.encode("latin-1"), self.token.encode()):
            return None
        cause = "The access token is wrong." if given else "This server needs an access token."
        return JSONResponse(
            {"detail": f"{cause} Ask whoever runs the server for it."}, 401, {"WWW-Authenticate": "Bearer"}
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refusal(scope["path"], Headers(scope=scope)) or self.app)(scope, receive, send)
