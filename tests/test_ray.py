import json
import subprocess
import sys
from unittest.mock import MagicMock

import pytest

from pan_detector.running.cluster import Cluster
from pan_detector.running.executor import hardware_of

from .helpers import ROOT, answers, offline, synthetic_corpus, write_lines


@pytest.mark.parametrize(("device", "asked"), [("auto", (1, 1, 1)), ("cuda", (1, 1, 1)), ("cpu", (6, 4, 0))])
def test_workers_go_where_the_device_is(device, asked, monkeypatch):
    ray = MagicMock()
    ray.nodes.return_value = [{"Alive": True, "Resources": has} for has in ({"CPU": 8, "GPU": 1}, {"CPU": 16})]
    ray.get.return_value = [["the worker's choice"]]
    monkeypatch.setitem(sys.modules, "ray", ray)
    cluster = Cluster("nowhere")
    hardware_of(cluster, device, "auto")
    task = ray.remote.call_args.kwargs
    assert (cluster.workers, task["num_cpus"], task["num_gpus"]) == asked


def test_a_two_node_cluster_gives_the_local_answers(tiny_model, tiny_preset, corpus_file, cli, tmp_path):
    dataset = write_lines(tmp_path / "in.jsonl", synthetic_corpus(100))
    script = [sys.executable, "-m", "tests.ray_cluster", tmp_path, dataset, tiny_model, corpus_file, tiny_preset]
    done = subprocess.run([*offline(), *script], cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-3000:]
    assert "2 Ray workers" in done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {"killed": 1}

    cli("predict", dataset, tmp_path / "local", "--model", tiny_model)
    assert answers(tmp_path / "spread") == pytest.approx(answers(tmp_path / "local"), abs=0.01)
    assert len(answers(tmp_path / "spread")) == 200
    spread, local = (json.loads((folder / "summary.json").read_text()) for folder in (tmp_path / "model", tiny_model))
    assert spread["auroc_by_alpha"] == pytest.approx(local["auroc_by_alpha"], abs=0.01)
    assert spread["methods"]["binoculars"] == pytest.approx(local["methods"]["binoculars"], abs=0.03)
    few = answers(tmp_path / "robustness/answers/fused/clean")
    assert few == pytest.approx({name: answers(tmp_path / "local")[name] for name in few}, abs=0.01)
