"""The routes."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Form, Request, UploadFile
from fastapi.exceptions import HTTPException, RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer

from .. import __version__, documents
from ..detector import Detector
from ..documents.limits import LARGEST_FILE
from ..errors import PanDetectorError
from ..files.checksums import sha256
from ..pan.combine import rule
from ..report.evidence_page import evidence_page
from ..report.templating import render
from ..results import Comparison, of_file
from . import bodies
from .batching import Batcher
from .guard import TOKEN, Guard

LARGEST_JSON = 5_000_000  # bytes
BATCH, SCORING_ROOM, EXPLAINING_ROOM = 32, 64, 16  # texts; requests; requests
_ERRORS: dict[int | str, dict[str, Any]] = {
    401: {"model": bodies.Problem, "description": "The server has a bearer token, and it was not given."},
    403: {"model": bodies.Problem, "description": "The Host or Origin is another site's."},
    413: {"description": f"The body has more than {LARGEST_JSON:,} bytes."},
    422: {"model": bodies.Problem, "description": "The body is not the JSON described."},
    503: {"model": bodies.Problem, "description": "The queue is full. See Retry-After."},
}


def _invalid(_: Request, error: Exception) -> JSONResponse:
    """One line that quotes no text, also for a body that cannot be decoded."""
    causes = error.errors()[:3] if isinstance(error, RequestValidationError) else []
    detail = "; ".join(f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in causes)
    return JSONResponse({"detail": detail or "The body cannot be parsed."}, 422)


def _read(file: UploadFile, name: str) -> tuple[str, str]:
    """Its text and its SHA-256. The readers take a path, so the file is on disk while they read it."""
    suffix = Path(file.filename or "").suffix.lower()
    with TemporaryDirectory(prefix="pan-detector-") as folder:
        path = Path(folder, "upload" + suffix * (suffix in documents.SUFFIXES))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            return documents.read(path), sha256(path)
        except PanDetectorError as error:
            cause = str(error).replace(str(path), name)
            raise HTTPException(422, f"{cause}. You can also choose another file, or paste the text.") from None


def create_app(detector: Detector, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="pan-detector",
        version=__version__,
        docs_url=None,  # this page and the next load their scripts from elsewhere
        redoc_url=None,
        max_body_size=LARGEST_JSON,
        exception_handlers={RequestValidationError: _invalid, 400: _invalid},  # type: ignore[dict-item]
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Guard, token=token)
    # Explanations have a thread of their own, so that scores get their turns at the LMs during a long one.
    scoring = Batcher(detector.score, BATCH, SCORING_ROOM)
    explaining = Batcher(lambda jobs: [job() for job in jobs], 1, EXPLAINING_ROOM)
    form = render("serve.html", needs_token=bool(token), suffixes=documents.SUFFIXES, largest=LARGEST_FILE)

    # This only describes the token, which the guard checks. An empty requirement makes it optional.
    bearer = Depends(HTTPBearer(auto_error=False, description=f"The server's {TOKEN}, if it has one."))
    api = partial(app.post, responses=_ERRORS, dependencies=[bearer], openapi_extra={"security": [] if token else [{}]})

    @api("/v1/score", response_model=bodies.ScoresAnswer)
    async def score(body: bodies.ScoreRequest, request: Request) -> Any:
        """One score for each text, in order."""
        return {"scores": await scoring.run(body.texts, request)}

    @api("/v1/compare", response_model=bodies.CompareAnswer)
    async def compare(body: bodies.CompareRequest, request: Request) -> Any:
        """Which of two texts is the human one?"""
        first, second = await scoring.run([body.text1, body.text2], request)
        answer = rule(body.combine)(first.p_machine, second.p_machine)
        return Comparison(p_text2_human=answer, score1=first, score2=second)

    @api("/v1/explain", response_model=bodies.ExplainAnswer)
    async def explain(body: bodies.ExplainRequest, request: Request) -> Any:
        """A text's verdict, passages and evidence."""
        return (await explaining.run([partial(detector.explain, body.text, ranks=body.ranks)], request))[0]

    @app.get("/health")
    async def health() -> bodies.Health:
        return bodies.Health(status="ok", version=__version__, requests=scoring.requests + explaining.requests)

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(form, headers={"X-Frame-Options": "DENY"})

    @app.post("/page", include_in_schema=False, max_body_size=LARGEST_FILE + 100_000)
    async def page(file: UploadFile, request: Request, pasted: Annotated[bool, Form()] = False) -> HTMLResponse:
        def made() -> str:
            name = "Pasted text" if pasted else file.filename or "Text"
            text, checksum = _read(file, name)
            return evidence_page({name: of_file(detector.explain(text, ranks=False), None if pasted else checksum)})

        return HTMLResponse((await explaining.run([made], request))[0])

    return app
