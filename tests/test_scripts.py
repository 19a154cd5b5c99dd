"""Texts in other languages and scripts."""

import textwrap
from random import Random

import pytest

from pan_detector.text.language import is_plainly_english, language
from pan_detector.text.normalise import normalise
from pan_detector.text.prose import prose
from pan_detector.text.windows import BYTES_PER_WORD, cut, sentence_starts
from pan_detector.text.words import bare_words, count_words, first_words

from .vocabularies import word_list

# Each text's sentences, as they read when they are normalised.
SENTENCES = {
    "zh": [
        "港口的渡轮每天早上七点出发,把学生和工人送到对岸的小镇。",
        '船长问:"今天的风浪大吗?"',
        "大家都说不大!",
        "新装的GPS和AIS设备让航行比从前安全了许多,乘客也越来越多。",
        "为什么不再加一班船呢?",
        "镇上的人已经为这件事讨论了整整一个冬天。",
    ],
    "ja": [
        "港のフェリーは毎朝七時に出て、学生や働く人を向こう岸の町へ運びます。",
        "「今日は波が高い。」と船長は言いました。",
        "「それでも行きます。」",
        "新しいGPSレーダーのおかげで、航海は前よりずっと安全になりました。",
        "本当にそうでしょうか?",
        "町の人たちは冬の間ずっとそのことを話し合いました。",
    ],
    "ko": [
        "항구의 여객선은 매일 아침 일곱 시에 떠나 학생들을 건너편 마을로 실어 나른다.",
        "오늘은 파도가 높을까?",
        "새로 단 GPS 덕분에 항해는 예전보다 훨씬 안전해졌다.",
    ],
    "ar": [
        "تغادر العبارة الميناء كل صباح وتنقل الطلاب والعمال إلى البلدة المقابلة.",
        "هل الأمواج عالية اليوم؟",
        "أصبحت الرحلة أكثر أمانا بفضل الخرائط والnavigator الجديد.",
    ],
    "hi": [
        "नाव हर सुबह सात बजे घाट से चलती है और छात्रों को नदी के उस पार बसे छोटे से कस्बे तक ले जाती है।",
        "क्या आज लहरें ऊँची हैं?",
        "नए यंत्रों से यात्रा पहले से कहीं अधिक सुरक्षित हो गई है।",
    ],
    "ru": [
        "Паром уходит каждое утро и везёт школьников в город на другом берегу.",
        "Почему величина ΔH и ошибка ΔT так важны?",
        "Это объяснит новый Bluetooth-гид, который раздают вместе с PDF-ом.",
    ],
    "el": [
        "Το πλοίο φεύγει κάθε πρωί και πηγαίνει τους μαθητές στην απέναντι πόλη.",
        "Είναι ψηλά τα κύματα σήμερα;",
        "Με το νέο GPS το ταξίδι έγινε πολύ πιο ασφαλές.",
    ],
    "es": [
        "El barco sale cada mañana y lleva a los alumnos al pueblo de enfrente.",
        "¿Habrá muchas olas hoy?",
        "¡Nadie lo sabe todavía!",
    ],
}


def running(code):
    return ("" if code in ("zh", "ja") else " ").join(SENTENCES[code])


def sentences(text):
    starts = sentence_starts(text)
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]


@pytest.mark.parametrize("code", SENTENCES)
def test_an_honest_text_is_read_as_it_is(code):
    found = prose(running(code), word_list())
    assert (found.text, found.disguises, found.left_out) == (running(code), [], [])
    assert language(found.text) == code
    assert sentences(found.text) == SENTENCES[code]


@pytest.mark.parametrize("code", SENTENCES)
def test_line_breaks_and_paragraphs_leave_no_trace(code):
    text, rng = running(code), Random(0)
    widths = rng.sample(range(20, 45) if code in ("zh", "ja") else range(40, 80), 8)
    wrapped = [textwrap.fill(text, width, break_on_hyphens=False) for width in widths]
    for laid_out in "\n\n".join(SENTENCES[code]), *wrapped:
        if not any(f"{name[:i]}\n{name[i:]}" in laid_out for name in ("GPS", "AIS") for i in (1, 2)):
            assert prose(laid_out, word_list()).text == text


def test_wide_punctuation_ends_sentences():
    assert sentences(normalise("他问：“走吗？”她说走！好。").text) == ['他问:"走吗?"', "她说走!", "好。"]


def test_french_quotation_marks_lose_their_spaces_and_german_ones_keep_theirs():
    assert sentences(normalise("Il a dit : « Oui. » Puis il est parti.").text) == [
        'Il a dit: "Oui."',
        "Puis il est parti.",
    ]
    assert normalise("Sie sagte »ja« und »nein« zugleich.").text == 'Sie sagte "ja" und "nein" zugleich.'


def test_a_chinese_word_in_english_keeps_its_spaces():
    text = "The sign on the door said 出口 in red, which is the word for exit."
    assert prose(text, word_list()).text == text


def test_a_citation_in_chinese_leaves_no_space():
    cited = running("zh").replace("渡轮", "渡轮[3]").replace("设备", "设备[4]")
    assert prose(cited, word_list()).text == running("zh")


def test_two_characters_are_a_word_and_punctuation_is_none():
    assert count_words("今天天气很好,我们出去。") == 5
    assert count_words("「コーヒー」") == 2
    assert first_words("今天很好。我们出去。", 2) == "今天很好。"


@pytest.mark.parametrize("code", ["zh", "ja", "hi", "ar"])
def test_windows_start_sentences(code):
    text = prose(" ".join([running(code)] * 8), word_list()).text
    windows = cut(text, 100)
    assert len(windows) == pytest.approx(len(text.encode()) / (100 * BYTES_PER_WORD), abs=1)
    assert {start for start, _ in windows} <= set(sentence_starts(text))


def test_bare_words_are_letters_and_digits_of_any_script():
    assert [word.decode() for word in bare_words("It’s 5_Äpfel—Да!\ud800")] == ["it", "s", "5", "äpfel", "да"]


def test_words_that_other_languages_share_do_not_make_a_text_english():
    assert is_plainly_english("A method for mapping tides in estuaries is tested on the coast, and compared to buoys.")
    assert not is_plainly_english(
        "Het is de vraag of de band The Young and Old al in mei in het dorp was, of pas later in de zomer, want "
        "niemand van ons had toen een kaartje gekocht en de krant schreef er die hele maand geen enkel woord over, "
        "ook niet op de laatste bladzijde."
    )
