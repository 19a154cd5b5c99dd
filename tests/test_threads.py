import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import faiss
import joblib
import numpy as np
import pytest

from pan_detector.corpora.build import build
from pan_detector.exagpt import indexes
from pan_detector.system import runtime
from pan_detector.system.threads import threads


@pytest.mark.parametrize(("platform", "inner"), [("darwin", "1"), ("win32", "6")])
def test_every_core_gets_a_worker_even_where_openmp_must_not_start_threads(platform, inner, monkeypatch, request):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(joblib, "cpu_count", lambda: 6)
    request.addfinalizer(threads.cache_clear)
    threads.cache_clear()
    monkeypatch.setattr(sys, "platform", platform)
    runtime.prepare.__wrapped__()
    assert (threads(), os.environ["OMP_NUM_THREADS"], os.environ["MKL_NUM_THREADS"]) == (6, inner, inner)


def test_the_corpus_does_not_depend_on_the_number_of_workers(tmp_path):
    sources = "written-legal", "written-reports"
    alone, shared = (build(sources, tmp_path, str(tmp_path), workers, ["en"]) for workers in (1, 2))
    assert alone == shared
    assert {text.source for text in shared} == set(sources)


@pytest.mark.parametrize("is_on_gpu", [True, False])
def test_only_searches_on_a_gpu_take_turns(is_on_gpu, monkeypatch):
    meeting = threading.Barrier(2, timeout=0.3 if is_on_gpu else 60)

    def search(_, queries, count):
        with suppress(threading.BrokenBarrierError):
            meeting.wait()
        return queries, queries

    monkeypatch.setattr(faiss.IndexIDMap, "search", search)
    monkeypatch.setattr(faiss, "index_cpu_to_gpu", lambda resources, gpu, index: index, raising=False)
    monkeypatch.setattr(indexes, "_gpu_resources", lambda: None)
    both = [faiss.index_factory(4, "IDMap,Flat") for _ in range(2)]
    both = [indexes.to_gpu(index, 0) for index in both] if is_on_gpu else both
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda index: indexes.search(index, np.zeros(1), 1), both))
    assert meeting.broken == is_on_gpu
