"""Run by test_ray.py without a network: starts two nodes on loopback, uses them, and kills a busy worker."""

import json
import os
import secrets
import sys
import threading
import time
from pathlib import Path

import psutil

from pan_detector.cli import main

os.environ |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32), "RAY_USAGE_STATS_ENABLED": "0"}
os.environ["OMP_NUM_THREADS"] = "1"
folder, dataset, model, corpus, preset = map(Path, sys.argv[1:])
killed = []


def kill_a_busy_worker():
    written = folder / "spread" / "predictions.jsonl"
    while not killed:
        time.sleep(0.02)
        if written.exists() and written.stat().st_size:
            busy = (p for p in psutil.Process().children(recursive=True) if "ray::_run" in " ".join(p.cmdline()))
            if worker := next(busy, None):
                worker.kill()
                killed.append(worker.pid)


def run(*arguments):
    try:
        main([*map(str, arguments), "--ray", cluster.address, "--device", "cpu"])
    except SystemExit as stopped:
        assert stopped.code == 0


# Ray reads its settings on import.
import ray  # noqa: E402
from ray.cluster_utils import Cluster  # noqa: E402

cluster = Cluster()
try:
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "include_dashboard": False, "object_store_memory": 10**8}
    for gpus in (1, 0):  # Ray takes the count on trust; --device cpu must still use both nodes
        cluster.add_node(num_gpus=gpus, **node)
    cluster.wait_for_nodes()
    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    run("predict", dataset, folder / "spread", "--model", model)
    print(json.dumps({"killed": len(killed)}), flush=True)
    sys.stdout = sys.stderr
    run("robustness", dataset, dataset, folder / "robustness", "--model", model, "--variant", "short", "--sample", 8)
    run("train", corpus, "--out", folder / "model", "--preset", preset, "--holdout", 0.2, "--cache", folder / "cache")
finally:
    ray.shutdown()
    cluster.shutdown()
