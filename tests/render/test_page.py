"""The HTML page, in headless Chromium."""

import json
import shutil
from dataclasses import replace

import pytest
from render.built import built, scene, with_many_reasons
from support import extra, missing

from mlncoref.incremental.stated.files import read_stated
from mlncoref.render import page as html
from mlncoref.results import Chain

STORY = (
    "{1 Der Lotse} sah {2 die Fähre}.\n\n"
    "{1 Er} rief {3 {1 seine} Tochter}. {3 Sie} kam. {4 Es} regnete."
)


@pytest.fixture(scope="module")
def browser():
    playwright = extra("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        missing("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page. The test fails if the page reports an error or asks for anything but a file."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(tmp_path.as_uri()) or faults.append(r.url))

    def opened(content):
        (tmp_path / "index.html").write_text(content, encoding="utf-8")
        page.goto((tmp_path / "index.html").as_uri())
        return page

    yield opened
    page.close()
    assert faults == []


def colour(locator):
    return locator.evaluate("element => getComputedStyle(element).backgroundColor")


def test_a_click_explains(show):
    result = built(STORY)
    page = show(html.render(result))
    assert page.text_content("article") == result.text
    er, seine, sie, _ = page.locator("article .p").all()
    assert colour(er) == colour(seine) != colour(sie)
    er.click()
    assert page.text_content(".answer") == "Er → Der Lotse 90.0%"
    assert page.locator(".chosen td.number").all_text_contents() == [
        "+1.250",
        "+0.400",
        "+0.350",
        "+2.000",
    ]
    assert "Lotse IsA Mensch" in page.inner_text(".chosen")
    assert page.text_content(".chosen .gloss") == "one sentence back"
    assert page.text_content("aside li") == "gender differs: die Fähre"
    assert page.locator(".lit").all_text_contents() == ["Der Lotse", "Er", "seine"]
    assert page.text_content(".antecedent") == "Der Lotse"


def test_weak_formulas_unfold(show):
    page = show(html.render(with_many_reasons(STORY)))
    page.click("article .p")
    weights = page.locator(".chosen td.number")
    assert weights.all_text_contents()[-2:] == ["−6.550", "−19.000"]
    page.click(".more")
    assert (weights.count(), weights.last.text_content()) == (24, "−19.000")


def test_the_keyboard_reaches_everything(show):
    page = show(html.render(built(STORY)))
    page.focus("#text")
    for keys, expected in [
        (["Tab", "Enter"], "Er"),
        (["n"], "seine"),
        (["ArrowLeft", "ArrowLeft"], "Der Lotse"),
        (["u"], "Es"),
        (["p"], "Sie"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        assert page.text_content(".current") == page.text_content(".answer b") == expected
    page.keyboard.press("Escape")
    assert page.text_content("#panel") == ""


def test_finding_a_chain(show):
    page = show(html.render(built(STORY)))
    page.type("#filter", "seine t")
    page.locator("#chains button:visible").click()
    assert page.text_content(".current") == "seine Tochter"


def test_wrapped_lines_flow_and_paragraphs_stay(show):
    line = "Am frühen Morgen ging {1 der Lotse} bei starkem Wind und Regen an Bord und\r\n"
    page = show(html.render(built(line * 3 + "wartete.\r\n\r\n{1 Er} fror.")))
    first, second = page.locator("article p").all_inner_texts()
    assert ("\n" in first, second) == (False, "Er fror.")


def test_light_and_dark(show):
    page = show(html.render(built(STORY)))
    light = colour(page.locator("body"))
    page.emulate_media(color_scheme="dark")
    assert (light, colour(page.locator("body"))) == ("rgb(255, 254, 251)", "rgb(23, 25, 29)")


def test_markup_in_the_text_stays_text(show):
    odd = "</script><!--<img src=x>&amp;\"'"
    result = built("{1 Der " + odd + " Lotse} kam. {1 Er} lachte.", key="</title>" + odd)
    page = show(html.render(result))
    page.click("article .p")
    assert (page.title(), page.text_content("article")) == (result.doc_key, result.text)
    assert page.text_content(".answer .link") == f"Der {odd} Lotse"
    assert page.text_content("#chains span") == f"Der {odd} Lotse"
    assert page.locator("img").count() == 0


def test_mentions_that_cross_lose_no_text(show):
    result = built("{1 Der alte Lotse} {2 der Stadt} kam. {1 Er} lachte.")
    first, last = result.chains[0].mentions
    crossing = replace(first, start=2, end=5, char_start=9, char_end=24)
    result = replace(result, chains=(*result.chains, Chain((crossing, last), crossing)))
    assert show(html.render(result)).text_content("article") == result.text


def repeated(result, times):
    """The document many times over, each chain running through all of it."""
    document = result.document
    size, length = len(document.tokens), len(result.text)

    def moved(m, n):
        at, char = n * size, n * length
        places = {"start": m.start + at, "end": m.end + at, "head": m.head + at} if m else {}
        return m and replace(
            m, **places, char_start=m.char_start + char, char_end=m.char_end + char
        )

    def answer(old, n, **more):
        return replace(old, antecedent=moved(old.antecedent, n), **more)

    copies = range(times)
    return replace(
        result,
        chains=tuple(
            Chain(tuple(moved(m, n) for n in copies for m in chain.mentions), chain.name)
            for chain in result.chains
        ),
        decisions=tuple(
            answer(
                d,
                n,
                mention=moved(d.mention, n),
                candidates=tuple(answer(c, n) for c in d.candidates),
            )
            for n in copies
            for d in result.decisions
        ),
        document=replace(
            document,
            text=result.text * times,
            tokens=tuple(
                t._replace(start=t.start + n * length, end=t.end + n * length)
                for n in copies
                for t in document.tokens
            ),
            sentences=tuple(
                range(s.start + n * size, s.stop + n * size)
                for n in copies
                for s in document.sentences
            ),
        ),
    )


def test_a_novel_is_laid_out_only_where_it_is_read(show):
    result = repeated(built(STORY.replace("\n\n", " ") + " "), 6_000)
    assert len(result.document.tokens) > 100_000
    page = show(html.render(result))
    page.keyboard.press("p")
    assert page.text_content(".about").endswith("sentence 24000")
    page.wait_for_function(
        "() => { const {top, bottom} = document.querySelector('.current').getBoundingClientRect();"
        " return top > 0 && bottom < innerHeight }"
    )
    laid_out = page.evaluate(
        "() => [...document.querySelectorAll('.m')]"
        ".filter(m => m.checkVisibility({contentVisibilityAuto: true})).length"
    )
    assert laid_out < 5_000


def test_the_index_links_to_each_page(show, tmp_path):
    result = built(STORY, "<b>ä #1")
    (tmp_path / "neu").mkdir()
    (tmp_path / "neu" / "ä #1?.html").write_text(html.render(result), encoding="utf-8")
    summary = json.loads(json.dumps(html.summarize(result)))
    page = show(html.index([("neu/ä #1?.html", summary)]))
    cells = page.locator("tbody th, tbody td").all_text_contents()
    assert cells == ["<b>ä #1", "17", "2", "4", "3", "Der Lotse · seine Tochter"]
    page.click("tbody a")
    assert page.text_content("article") == result.text


PHONE = {"width": 360, "height": 640}


def test_entities_are_listed_by_type_and_named_in_the_headline(show):
    page = show(html.render(scene()))
    assert page.locator("nav h2, nav span").all_text_contents() == [
        *("People", "Anna Voss", "Lotse", "Places", "Kiel")
    ]
    page.click("article .p:text-is('ihm')")
    assert page.text_content(".answer") == "ihm → Lotse 90.0%"
    page = show(html.render(built(STORY + " {5 Ich} ging, denn {5 mir} war kalt.")))
    for pronoun, expected in [("seine", "Der Lotse"), ("mir", "(not named)")]:
        page.click(f"article .p:text-is('{pronoun}')")
        assert page.text_content(".answer .link") == expected


def test_speech_and_joins_are_explained(show):
    page = show(html.render(scene()))
    assert page.text_content("article") == scene().text
    page.click("article .t")
    answers = page.locator(".answer")
    assert answers.all_text_contents() == ["Speaker → Anna Voss 90.0%", "Addressee → Lotse 90.0%"]
    page.keyboard.press("s")
    assert answers.first.text_content() == "Speaker → Paul 90.0%"
    page.click("article .m:text-is('Anna')")
    assert page.text_content(".about").endswith("two entities joined at the end")


def downloaded(page, folder):
    with page.expect_download() as waiting:
        page.click("#download")
    waiting.value.save_as(folder / "pins.tsv")
    return folder / "pins.tsv"


def test_corrections_become_a_pins_file(show, tmp_path):
    result = built("😀 " + STORY, key='=a\t"b"')
    at = result.text.index
    page = show(html.render(result))
    page.click("article .p:text-is('Sie')")
    page.click("text=Same as")
    page.click("article .m:text-is('Der Lotse')")
    page.click("text=Same as")
    page.click("article .m:text-is('die Fähre')")  # takes the place of the first answer
    file = downloaded(page, tmp_path)
    assert file.read_text("utf-8").startswith("doc_key\tmention\tother\trelation\n\"'=a")
    page.click("text=Wrong link")
    page.reload()
    pins = read_stated(None, downloaded(page, tmp_path)).pins_of(result.doc_key)
    assert [pin[2:] for pin in pins] == [
        ((at("Sie"), -1), (at("die Fähre"), -1), True),
        ((at("Sie"), -1), (at("seine"), at(". Sie")), False),
    ]
    page.click("#pins .more")
    assert page.locator("#pins li").all_text_contents() == ["Sie ≠ seine Tochter remove"]


def test_the_download_keeps_the_pins_in_force(show, tmp_path):
    result = built(STORY, "in force")
    page = show(html.render(replace(result, pins=((27, -1, 0, -1, True),))))
    page.click("article .p:text-is('Es')")
    page.click("text=Same as")
    page.click("#chains button")
    assert downloaded(page, tmp_path).read_text().splitlines()[1:] == [
        "in force\t27\t0\tsame",
        f"in force\t{result.text.index('Es')}\t0\tsame",
    ]


def test_the_keyboard_reaches_the_explanation_and_comes_back(show):
    page = show(html.render(built(STORY)))
    for key in ("n", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.text_content("#panel :focus") == "Der Lotse"
    page.keyboard.press("Escape")
    assert page.text_content("article :focus") == "Er"


def test_buttons(show):
    page = show(html.render(built(STORY + " {5 Es} schneite.")))
    for label, expected in [
        ("Next mention", "Der Lotse"),
        ("Next mention", "Er"),
        ("Next pronoun", "seine"),
        ("Previous mention", "Er"),
        ("Next uncertain pronoun", "sentence 4"),
        ("Next uncertain pronoun", "sentence 5"),
        ("Previous uncertain pronoun", "sentence 4"),
    ]:
        page.get_by_label(label).click()
        assert expected in (page.text_content(".current"), page.text_content(".about")[-10:])


def test_the_reader_keeps_the_place(show):
    page = show(html.render(repeated(built(STORY.replace("\n\n", " ") + " "), 600)))
    settle = "() => new Promise(done => setTimeout(() => requestAnimationFrame(done), 100))"
    first = "() => firstOnScreen()"
    page.keyboard.press("n")
    for key in "nu":
        page.evaluate("() => { document.getElementById('text').scrollTop += 5000 }")
        page.evaluate(settle)
        top = page.evaluate(first)
        page.keyboard.press(key)
        assert 100 < top <= page.evaluate("() => current") < top + 8
    page.evaluate(settle)
    before = page.evaluate(first), page.text_content(".about")
    page.reload()
    page.evaluate(settle)
    assert (page.evaluate(first), page.text_content(".about")) == before


def test_on_a_phone(show):
    overflows = "() => document.documentElement.scrollWidth > innerWidth"
    page = show(html.render(scene()))
    page.set_viewport_size(PHONE)
    page.click("#list")
    page.click("#chains button")
    assert page.is_visible(".answer") and not page.is_visible("nav")
    assert not page.evaluate(overflows)
    page.get_by_label("Close the explanation").click()
    assert page.locator("#text").bounding_box()["height"] > 0.75 * PHONE["height"]
    summary = html.summarize(replace(scene(), doc_key="Donaudampfschifffahrt" * 5))
    assert not show(html.index([("a.html", summary)])).evaluate(overflows)
