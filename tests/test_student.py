"""`--method instant`, and the scout."""

import subprocess
import sys

import pytest

from pan_detector import Detector

from .conftest import status_of
from .helpers import ROOT, answers, preset_with, synthetic_text, write_lines

GERMAN = "Gestern haben wir die Bienen gefüttert, weil es draußen viel zu kalt und zu nass zum Fliegen war."


@pytest.fixture(scope="module")
def model(tmp_path_factory, tiny_preset, corpus_file):
    folder = tmp_path_factory.mktemp("student")
    preset = preset_with(tiny_preset, folder, signals=["probe", "rank"], baselines=["instant"], lm_texts=70)
    assert status_of("train", corpus_file, "--out", folder / "model", "--preset", preset) == 0
    return folder / "model"


def test_instant_reads_every_word_of_english_only(model):
    texts = synthetic_text(0, "new", 5000), synthetic_text(1, "new"), GERMAN
    human, machine, german = Detector.load(model, method="instant").score(texts)
    assert (human.verdict, human.words_read, machine.verdict) == ("human", human.words, "machine")
    assert (german.p_machine, german.verdict, german.status) == (0.5, "unsure", "unknown_language")
    assert "German, and the method instant gives no answer" in german.warnings[0]


def test_instant_needs_no_torch_and_several_processes_give_the_same_answers(model, tmp_path):
    texts = [synthetic_text(i % 2, i) for i in range(700)]
    data = write_lines(tmp_path / "in.jsonl", [{"id": i, "text": text} for i, text in enumerate(texts)])
    script = (
        "import os, sys; os.environ['OMP_NUM_THREADS'] = '3'; from pan_detector.cli import main\n"
        "try: main(sys.argv[1:])\n"
        "finally: print(*sorted({'torch', 'transformers', 'huggingface_hub', 'scipy', 'joblib'} & set(sys.modules)))"
    )
    command = sys.executable, "-c", script, "predict", data, tmp_path, "--model", model, "--method", "instant"
    assert subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout == "joblib\n"
    alone = [score.p_machine for score in Detector.load(model, method="instant").score(texts)]
    assert list(answers(tmp_path).values()) == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("method", ["fused", "fast"])
def test_the_scout_leads_the_lms_to_the_machines_half(model, method):
    detector = Detector.load(model, method=method)
    human, machine = ([synthetic_text(label, f"part {i}", 300) for i in range(2)] for label in (0, 1))
    texts = [" ".join(parts) for parts in ([machine[0], *human, machine[1]], [*human, *machine], human * 2)]
    around, after, pure = detector.score(texts)
    assert min(around.p_machine, after.p_machine) > 0.9 and pure.verdict == "human"
    heads = detector._model.manifest.heads
    heads[method] = heads[method].model_copy(update={"has_scout": False})
    assert detector.score(texts[:1])[0].p_machine < around.p_machine - 0.05
    assert pure.p_machine <= detector.score(texts[2:])[0].p_machine + 0.01
