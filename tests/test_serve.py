"""The API, on servers that these tests start on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict

import pytest
import requests
import schemathesis
import uvicorn
from hypothesis import HealthCheck, given, settings

from pan_detector import Detector
from pan_detector.server import app
from pan_detector.server.guard import is_loopback

from .helpers import CASUAL, FORMAL, answers, write_lines


@pytest.fixture(scope="module", autouse=True)
def no_proxy():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        patch.delenv("PAN_DETECTOR_TOKEN", raising=False)
        yield


@contextmanager
def serving(detector, token=None):
    server = uvicorn.Server(uvicorn.Config(app.create_app(detector, token), log_config=None, lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            getattr(detector, "gate", threading.Event()).set()
            server.should_exit = True
            thread.join(30)


class Held:
    """A real detector that starts no work until `gate` is set, and fails on a text that says FAIL."""

    def __init__(self, detector):
        self.detector, self.gate, self.batches = detector, threading.Event(), []

    def _wait(self, texts):
        self.batches.append(texts)
        assert self.gate.wait(120)
        if failing := [text for text in texts if "FAIL" in text]:
            raise RuntimeError(failing)

    def score(self, texts):
        self._wait(texts)
        return self.detector.score(texts)

    def explain(self, text, ranks):
        self._wait([text])
        return self.detector.explain(text, ranks=ranks)


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Detector.load(tiny_model)


@pytest.fixture(scope="module")
def url(tiny):
    with serving(tiny) as url:
        yield url


@pytest.fixture
def held(tiny):
    held = Held(tiny)
    with ThreadPoolExecutor(20) as pool, serving(held) as url:
        held.url = url
        held.post = lambda path, **body: pool.submit(requests.post, f"{url}/v1/{path}", json=body)
        held.requests = lambda: requests.get(f"{url}/health", timeout=30).json()["requests"]
        yield held


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_the_command_gives_the_command_lines_numbers_and_logs_nothing(tiny_model, cli, tmp_path):
    cli(
        "predict", write_lines(tmp_path / "a.jsonl", [{"id": 1, "text": FORMAL}]), tmp_path / "a", "--model", tiny_model
    )
    pair = {"text1": FORMAL, "text2": CASUAL}
    cli("predict", write_lines(tmp_path / "b.jsonl", [{"id": 1, **pair}]), tmp_path / "b", "--model", tiny_model)
    (tmp_path / "c.txt").write_text(FORMAL)
    explained = json.loads(cli("explain", tmp_path / "c.txt", "--json", "--model", tiny_model).out)
    explained["provenance"]["file_sha256"] = None
    command = [sys.executable, "-m", "pan_detector", "serve", "--port", "0", "--model", tiny_model]
    environment = {**os.environ, "PAN_DETECTOR_TOKEN": "secret"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment
    ) as server:
        try:
            url = server.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")

            def post(path, token="secret", **body):
                return requests.post(f"{url}/v1/{path}", json=body, headers={"Authorization": f"Bearer {token}"}).json()

            assert post("score", texts=[FORMAL])["scores"][0]["p_machine"] == pytest.approx(answers(tmp_path / "a")[1])
            assert post("compare", **pair)["p_text2_human"] == pytest.approx(answers(tmp_path / "b")[1])
            assert post("explain", text=FORMAL) == explained
            assert "token" in post("explain", "wrong", text=FORMAL)["detail"]
            long = ThreadPoolExecutor().submit(post, "explain", text=f"{FORMAL} " * 4000)
            until(lambda: requests.get(f"{url}/health").json()["requests"])
        finally:
            server.send_signal(signal.SIGINT)
        out, err = server.communicate(timeout=120)
    assert long.result() == {"detail": "The server is stopping."}
    assert not out
    assert "Traceback" not in err
    assert "beekeeping" not in err


def test_the_fields_are_those_of_the_python_results(url, tiny):
    texts = [FORMAL, "", f"\ud800 {CASUAL}", FORMAL]
    expected = [{**asdict(s), "p_human": s.p_human, "warnings": list(s.warnings)} for s in tiny.score(texts)]
    assert [(own["status"], bool(own.pop("signals"))) for own in expected][:2] == [("ok", True), ("too_short", False)]
    assert requests.post(f"{url}/v1/score", json={"texts": texts}).json() == {"scores": expected}
    found = requests.post(f"{url}/v1/compare", json={"text1": FORMAL, "text2": CASUAL, "combine": "odds"}).json()
    assert found["p_text1_human"] == tiny.compare(FORMAL, CASUAL, combine="odds").p_text1_human
    assert found["score1"] == expected[0]
    assert requests.post(f"{url}/v1/explain", json={"text": texts[2]}).json()["text"] == f"\ufffd {CASUAL}"


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
@pytest.mark.parametrize("path", ["/v1/score", "/v1/compare", "/v1/explain"])
def test_the_api_keeps_to_its_description(url, path, mode):
    schema = schemathesis.openapi.from_url(f"{url}/openapi.json")

    @given(schema[path]["POST"].as_strategy(generation_mode=mode))
    @settings(max_examples=15, suppress_health_check=list(HealthCheck))
    def check(case):
        case.call_and_validate(timeout=120)

    check()
    schema["/health"]["GET"].Case().call_and_validate()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"texts": ["a"', "JSON decode error"),
        (b'{"texts": "private"}', "body.texts: Input should be a valid list"),
        (b'{"texts": [1]}', "body.texts.0"),
        (b'{"texts": [], "\\ud800": NaN}', "body"),
        (b'{"texts": ["\xff"]}', "cannot be parsed"),
        pytest.param(b"[" * 100_000, "cannot be parsed", id="deep"),
        pytest.param(json.dumps({"texts": [""] * 1001}), "at most 1000", id="many"),
    ],
)
def test_bad_json_gets_its_cause(url, body, cause):
    answer = requests.post(f"{url}/v1/score", body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]
    assert "private" not in answer.text


def test_the_limit_of_a_body_holds_with_and_without_its_length(url):
    fitting = b'{"texts": []}'.ljust(app.LARGEST_JSON)
    bodies = fitting, fitting + b" ", iter([fitting, b" "])
    found = [requests.post(f"{url}/v1/score", body, headers={"Content-Type": "application/json"}) for body in bodies]
    assert [answer.status_code for answer in found] == [200, 413, 413]


def test_a_file_may_be_larger_than_json_and_is_not_kept(url, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    answer = requests.post(f"{url}/page", files={"file": ("../a.pdf", b"%PDF-" + b"0" * app.LARGEST_JSON)})
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith("../a.pdf: ")
    assert FORMAL.split()[1] in requests.post(f"{url}/page", files={"file": ("a.TXT", FORMAL.encode("utf-16"))}).text
    assert not list(tmp_path.iterdir())


def test_waiting_requests_share_a_batch_and_a_failure_costs_only_itself(held, tiny, caplog):
    first = held.post("score", texts=[FORMAL])
    until(lambda: held.batches)
    texts = [f"{CASUAL} {i}" for i in range(5)]
    others, failing = [held.post("score", texts=[text]) for text in texts], held.post("score", texts=["FAIL private"])
    until(lambda: held.requests() == 7)
    held.gate.set()
    found = [answer.result().json()["scores"][0]["p_machine"] for answer in (first, *others)]
    assert found == [score.p_machine for score in tiny.score([FORMAL, *texts])]
    assert list(map(len, held.batches[:2])) == [1, 6]
    assert failing.result().status_code == 500
    assert "private" not in failing.result().text + caplog.text


def test_a_short_request_gets_in_between_a_long_ones_batches(held):
    long = held.post("score", texts=["a"] * 70)
    until(lambda: held.batches)
    held.post("score", texts=["b"])
    until(lambda: held.requests() == 2)
    held.gate.set()
    assert len(long.result().json()["scores"]) == 70
    assert held.batches[1] == ["b"]


def test_a_full_queue_says_when_to_retry_while_health_answers(held):
    waiting = [held.post("explain", text="a") for _ in range(app.EXPLAINING_ROOM)]
    until(lambda: held.requests() == app.EXPLAINING_ROOM)
    refused = held.post("explain", text="a").result()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
    held.gate.set()
    assert {answer.result().status_code for answer in waiting} == {200}
    assert held.post("explain", text="a").result().ok


def test_a_request_whose_client_has_gone_is_dropped(held):
    first = held.post("score", texts=["stays"])
    until(lambda: held.batches)
    with pytest.raises(requests.Timeout):
        requests.post(f"{held.url}/v1/score", json={"texts": ["goes"]}, timeout=1)
    until(lambda: held.requests() == 1)
    held.gate.set()
    assert first.result().ok
    assert held.post("score", texts=["later"]).result().ok
    assert held.batches == [["stays"], ["later"]]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_sites_page_is_refused(url, headers, status):
    assert requests.post(f"{url}/v1/score", json={"texts": []}, headers=headers).status_code == status
    assert requests.post(f"{url}/page", files={"file": ("a.txt", "a")}, headers=headers).status_code == status


def test_a_token_guards_all_but_the_form_and_health(tiny):
    with serving(tiny, "secret") as url:
        assert [requests.get(url + path).status_code for path in ("/", "/health", "/openapi.json")] == [200, 200, 401]
        described = requests.get(f"{url}/openapi.json", headers={"Authorization": "Bearer secret"}).json()
        assert described["components"]["securitySchemes"]["HTTPBearer"]["scheme"] == "bearer"
        assert described["paths"]["/v1/score"]["post"]["security"] == [{"HTTPBearer": []}]
        assert "secret" not in requests.get(url).text
        for sent, status in {"": 401, "Bearer": 401, "Bearer sécret": 401, "bearer secret": 200}.items():
            headers = {"Authorization": sent, "Host": "detector.example"}
            assert requests.post(f"{url}/v1/score", json={"texts": []}, headers=headers).status_code == status


def test_the_command_refuses_an_open_host_and_a_busy_port(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "another --port" in cli("serve", "--port", busy.getsockname()[1], status=2).err
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it must not listen"))
    for host in "0.0.0.0", "::", "", "detector.example":
        assert "PAN_DETECTOR_TOKEN" in cli("serve", "--host", host, status=2).err
    assert all(map(is_loopback, ("localhost", "127.0.0.2", "::1")))
