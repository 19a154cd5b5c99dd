"""The server's page in a real browser, on a detector that makes its findings up."""

import hashlib
import threading
from itertools import count

import pytest
from playwright.sync_api import expect

from pan_detector.report.evidence_page import evidence_page
from pan_detector.results import of_file
from pan_detector.system.progress import chunked

from .findings import PHONE, assert_suits_thumbs_and_both_themes, explanation, sheets
from .helpers import CASUAL, FORMAL
from .test_documents import PARAGRAPHS, as_docx, as_html, as_md, as_pdf, as_rtf, as_txt
from .test_serve import no_proxy, serving, until  # noqa: F401

TYPED = f'{FORMAL} <img src=x onerror="top.hacked=1"> é😀'


class MadeUp:
    """A text that says ENDLESS is read chunk after chunk, until that is stopped."""

    def __init__(self):
        self.gate, self.began, self.stopped = threading.Event(), threading.Event(), threading.Event()

    def score(self, texts):
        raise NotImplementedError

    def explain(self, text, ranks):
        try:
            for _ in chunked(count(), 1) if "ENDLESS" in text else ():
                self.began.set()
                if self.gate.wait(0.02):
                    break
        except Exception:
            self.stopped.set()
            raise
        return explanation(text)


@pytest.fixture(scope="module")
def made_up():
    return MadeUp()


@pytest.fixture(scope="module")
def url(made_up):
    with serving(made_up) as url:
        yield url


@pytest.fixture
def page(browser, url):
    expect.set_options(timeout=60_000)
    page = browser.new_page(viewport=PHONE)
    errors, addresses = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(url)
    yield page
    assert not errors
    assert all(address.startswith("http://127.0.0.1:") for address in addresses)
    assert page.evaluate("!window.hacked && document.documentElement.scrollWidth <= innerWidth")
    page.close()


def paste(page, text):
    expect(page.locator("textarea")).to_be_focused()
    page.keyboard.insert_text(text)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")


def drop(page, target, name, content="", size=0):
    dropped = page.evaluate_handle(
        """([name, content, size]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([content, new Uint8Array(size)], name));
            return transfer;
        }""",
        [name, content, size],
    )
    page.dispatch_event(target, "drop", {"dataTransfer": dropped})


def assert_complains(page, words):
    expect(page.get_by_role("alert")).to_contain_text(words)
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.99)


def test_a_pasted_text_gives_a_page_to_use_and_to_save(page):
    assert_suits_thumbs_and_both_themes(page)
    paste(page, TYPED)
    expect(page.locator(".text")).to_have_text(TYPED)
    page.locator("[data-p]").first.press("Enter")
    expect(page.locator("aside li")).to_have_count(10)
    assert_suits_thumbs_and_both_themes(page)
    with page.expect_download() as saving:
        page.get_by_text("Save this page").press("Enter")
    assert saving.value.path().read_text() == evidence_page({"Pasted text": of_file(explanation(TYPED), None)})


def test_another_check_starts_empty_and_back_and_reload_lose_nothing(page):
    page.keyboard.insert_text(FORMAL)
    page.reload()
    expect(page.locator("textarea")).to_have_value(FORMAL)
    page.get_by_text("Check the text").click()
    page.get_by_text("Check another").click()
    expect(page.locator("textarea")).to_have_value("")
    paste(page, CASUAL)
    expect(page.locator(".text")).to_have_text(CASUAL)
    page.reload()
    expect(page.locator(".text")).to_have_text(CASUAL)
    page.go_back()
    expect(page.locator("textarea")).to_have_value(CASUAL)
    page.go_back()
    expect(page.locator(".text")).to_have_text(FORMAL)
    page.go_back()
    paste(page, TYPED)
    expect(page.locator(".text")).to_have_text(TYPED)


def test_a_long_finding_scrolls_by_keyboard_and_prints_whole(page):
    paste(page, f"{FORMAL}\n\n" * 20 + "The very end.")
    expect(page.locator(".text")).to_be_visible()
    for key in "Space", "PageDown", "ArrowDown":
        before = page.evaluate("scrollY")
        page.keyboard.press(key)
        until(lambda before=before: page.evaluate("scrollY") > before)
    printed = sheets(page)
    assert "The very end." in " ".join(printed[1:])
    assert "Check another" not in printed[0]


def test_a_file_of_each_format(page):
    writers = {"txt": as_txt, "md": as_md, "html": as_html, "docx": as_docx, "pdf": as_pdf, "rtf": as_rtf}
    for suffix, write in writers.items():
        content = write([("p", text) for text in PARAGRAPHS[:2]])
        with page.expect_file_chooser() as choosing:
            page.get_by_text("Choose a file").click()
        choosing.value.set_files({"name": f"<b>é.{suffix}", "mimeType": "", "buffer": content})
        expect(page.locator(".name")).to_have_text(f"<b>é.{suffix}")
        expect(page.locator(".text")).to_contain_text(PARAGRAPHS[0][:50])
        expect(page.locator(".record")).to_contain_text(hashlib.sha256(content).hexdigest())
        page.get_by_text("Check another").click()


def test_a_file_dropped_on_a_finding_is_checked(page):
    paste(page, FORMAL)
    drop(page, ".text", "next.txt", CASUAL)
    expect(page.locator(".text")).to_have_text(CASUAL)


def test_a_bad_file_gets_its_cause_in_view_and_what_was_typed_stays(page):
    page.get_by_text("Check the text").click()
    assert_complains(page, "Paste a text first")
    page.fill("textarea", TYPED)
    for name, content, size, cause in (
        ("a.png", "", 9, "a.png: this type of file"),
        ("b.docx", "", 0, "b.docx: the file is empty. You can also"),
        ("c.docx", "PK\3\4", 9, "c.docx: the file is damaged; save it again"),
        ("d.pdf", "", 6e7, "d.pdf is larger than the limit of 50 MB"),
    ):
        page.evaluate("scrollTo(0, 0)")
        drop(page, "textarea", name, content, size)
        assert_complains(page, cause)
    expect(page.locator("textarea")).to_have_value(TYPED)


def test_cancel_stops_the_work(page, made_up):
    paste(page, "ENDLESS")
    expect(page.get_by_role("progressbar")).to_be_in_viewport()
    until(made_up.began.is_set)
    page.get_by_text("Cancel").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(page.locator("textarea")).to_be_focused()
    expect(page.get_by_role("alert")).to_be_empty()
    until(made_up.stopped.is_set)


def test_the_token_and_a_stopped_server_are_each_blamed_for_their_own(page):
    with serving(MadeUp(), "secret") as url:
        page.goto(url)
        for token, cause in ("wrong", "is wrong"), ("", "needs an access token"), ("s€cret", "is wrong"):
            page.get_by_label("Access token").fill(token)
            drop(page, "textarea", "large.txt", size=2e7)
            assert_complains(page, cause)
        page.get_by_label("Access token").fill("secret")
        drop(page, "textarea", "a.txt", FORMAL)
        expect(page.locator(".text")).to_have_text(FORMAL)
    drop(page, ".text", "b.txt", CASUAL)
    assert_complains(page, "The server does not answer")
