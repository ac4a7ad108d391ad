import re

import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests import lab, writing
from tests.browser.acting import highlighted, press, row, send, settle
from tests.installation import eventually

PIPER = "Piper aduncum (Piperaceae)"
TABLE = [
    ["No.", "Compound", "RI", "Area (%)"],
    ["1", "Sabinene", "969", "12.5"],
    ["2", "Myrcene", "988", "3.1"],
    ["3", "Limonene", "1024", "40.2"],
    ["", "Total", "", "55.8"],
]
SELECT = """words => {
  const pieces = [...document.querySelectorAll("#viewer [data-paragraph]")];
  const [first, last] = [words[0], words.at(-1)].map(word => pieces.find(piece => piece.textContent.includes(word)).firstChild);
  getSelection().setBaseAndExtent(first, first.data.indexOf(words[0]), last, last.data.indexOf(words.at(-1)) + words.at(-1).length);
}"""


@pytest.fixture
def pdf(visit):
    return lab.add_paper(
        name="paper.pdf",
        data=writing.pdf(more=["We also found blue dust, at last.", "Table 1. Composition of the oil.", TABLE]),
    )


def verdicts(paper):
    return {str(note.term).lower(): note.accepted for note in paper.annotations.all()}


@pytest.mark.parametrize("view", ["pages", "text"])
def test_evidence_is_highlighted_found_by_search_and_made_from_a_selection(visit, curator, pdf, view):
    page = visit(curator, pdf.get_absolute_url())
    page.wait_for_function("() => document.querySelector('.sheet img')?.naturalWidth > 1000")
    press(page, *(["v"] if view == "text" else []), "4")
    eventually(lambda: "Araraquara" in highlighted(page))
    press(page, "3", "n")
    expect(page.locator("#found")).to_contain_text("2 of")
    press(page, "/")
    page.keyboard.type("BLUE du")
    eventually(lambda: highlighted(page) == "blue du")
    press(page, "Escape")
    page.evaluate(SELECT, ["blue", "dust"])
    expect(page.get_by_label("Selected words")).to_have_value("blue dust")
    press(page, "1")
    expect(row(page, "blue dust")).to_have_class(re.compile("accept"))
    evidence = pdf.decisions.get().evidence
    assert (evidence["text"], evidence["page"]) == ("We also found blue dust, at last.", 1)


def test_everything_is_done_from_the_keyboard(visit, curator, paper):
    page = visit(curator, paper.get_absolute_url())
    first, second = (name.lower() for name in list(lab.offered(paper, "name"))[:2])
    press(page, "a", "Shift+R")
    page.get_by_label("Reason for rejecting").select_option("cited")
    settle(page)
    assert verdicts(paper) == {first: True, second: False} and paper.decisions.latest("pk").reason == "cited"
    press(page, "Escape", "4", "e")
    page.keyboard.type("Ibate/SP")
    press(page, "Enter", "5", "x", "2", "+")
    page.keyboard.type("antimal")
    expect(page.locator("#values-bioactivity option:only-child")).to_have_attribute("value", "Antimalarial")
    page.keyboard.type("arial")
    press(page, "Enter")
    assert verdicts(paper) == {
        first: True,
        second: False,
        "ibate/sp": True,
        "araraquara/sp": False,
        "antimalarial": True,
    }
    expect(page.locator("#group-type .not-stated")).to_have_attribute("aria-pressed", "true")

    before = verdicts(paper)
    press(page, "Shift+A")
    assert len(verdicts(paper)) > len(before)
    press(page, "u")
    assert verdicts(paper) == before
    press(page, "3", "y")
    expect(row(page, PIPER).locator(".why li").first).to_be_visible()
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Accept or reject")
    press(page, "Escape", "d")
    expect(page.get_by_role("dialog")).to_contain_text("No species is accepted")


def test_flags_notes_details_and_supplements_are_kept_and_shown_in_the_history(visit, curator, paper):
    page = visit(curator, paper.get_absolute_url())
    page.get_by_label("Flag").select_option("needs_work")
    press(page, "Escape", "i")
    page.get_by_label("Year").fill("1999")
    press(page, "Enter")
    send(page, "#about [type=file]", "spectra.zip", b"data")
    expect(page.get_by_role("link", name="spectra.zip")).to_be_visible()
    press(page, "h")
    page.get_by_label("Note", exact=True).fill("Ask about table 2")
    press(page, "Enter")
    expect(page.locator(".lines li")).to_contain_text(
        ["Ask about table 2", "attached spectra.zip", "to “1999”", "needs work"]
    )


def test_a_table_becomes_records_which_are_then_filled_down_and_given_a_structure(visit, curator, pdf):
    lab.accept(pdf, "species", PIPER, curator)
    page = visit(curator, pdf.get_absolute_url())
    press(page, "w", "t", "1", "c")
    assert [(str(r), r.percentage, r.presence) for r in pdf.records.order_by("pk")] == [
        ("Sabinene", 12.5, "detected"),
        ("Myrcene", 3.1, "detected"),
        ("Limonene", 40.2, "detected"),
    ]
    first = page.locator(".records form").first
    first.get_by_label("Type").fill("Plant Isolated")
    press(page, "Control+d", "Tab")
    assert [str(record.type) for record in pdf.records.all()] == ["Plant Isolated"] * 3
    first.get_by_label("More about").click()
    first.locator("textarea").press_sequentially("CC(C)C12CCC(=C)C1C2")
    press(page, "Tab")
    expect(first.locator(".structure img")).to_have_attribute("alt", "C10H16")

    second = page.locator(".records form").nth(1)
    second.get_by_label("More about").click()
    second.get_by_label("Made from").focus()
    second.get_by_label("Made from").select_option(label="Sabinene")
    settle(page)
    second.get_by_label("Made from").press("Control+d")
    settle(page)
    assert [str(record.parent) for record in pdf.records.order_by("pk")] == ["None", "Sabinene", "Sabinene"]

    new = page.locator("#result-new")
    new.get_by_label("Tested").focus()
    new.get_by_label("Tested").select_option(label="Myrcene")
    new.get_by_label("Activity").fill("Cytotoxic")
    new.get_by_label("Value").fill("12,5")
    press(page, "Enter")
    page.locator(".results .crop").scroll_into_view_if_needed()
    page.wait_for_function("() => document.querySelector('.results .crop').naturalWidth > 100")
    assert pdf.results.get().value == 12.5


def test_a_block_pasted_from_a_spreadsheet_becomes_results(visit, curator, paper):
    page = visit(curator, paper.get_absolute_url())
    press(page, "w", "t")
    page.get_by_label("Or paste").fill("Compound\tMIC (µg/mL)\npiperine\t8\nPositive control\t1")
    page.get_by_role("button", name="Preview").click()
    page.locator("[name=c1-activity]").fill("Antifungal")
    press(page, "Enter")
    assert [(str(r), r.measure, r.value, r.unit) for r in paper.results.all()] == [
        ("Antifungal of piperine", "MIC", 8, "µg/mL")
    ]


def test_a_double_click_makes_one_decision(visit, curator, paper):
    page = visit(curator, paper.get_absolute_url())
    row(page, PIPER).get_by_label("Accept").dblclick()
    settle(page)
    assert paper.decisions.count() == 1


def test_two_people_on_one_paper_are_told_and_never_overwrite_each_other(visit, curator, colleague, paper):
    hers, his = (visit(person, paper.get_absolute_url()) for person in (curator, colleague))
    expect(his.get_by_text("curator is working on this paper")).to_be_visible()
    press(hers, "3", "a")
    press(his, "3", "r")
    expect(his.get_by_role("alert")).to_contain_text("Not saved. curator accepted species Piper aduncum")
    expect(row(his, PIPER)).to_have_class(re.compile("accept"))
    assert paper.decisions.count() == 1


def test_clicks_made_while_the_server_is_down_wait_for_a_retry(visit, curator, paper):
    page = visit(curator, paper.get_absolute_url())
    page.route("**/decide", lambda route: route.abort())
    press(page, "a", "a")
    expect(page.get_by_role("alert")).to_contain_text("Your last 2 changes were not saved")
    assert page.locator(".suggestion.accept").count() == paper.decisions.count() == 0
    page.unroute("**/decide")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".suggestion.accept")).to_have_count(2)


def test_a_click_after_the_sign_in_has_expired_is_saved_once_she_signs_in_again(visit, curator, paper):
    curator.password = make_password("her password", hasher="pbkdf2_sha256")
    curator.save()
    page = visit(None, paper.get_absolute_url())

    def sign_in(tab):
        tab.fill("[name=username]", "curator")
        tab.fill("[name=password]", "her password")
        tab.get_by_role("button", name="Sign in").click()
        expect(tab.get_by_role("navigation", name="Main")).to_be_visible()

    sign_in(page)
    page.wait_for_load_state()
    Session.objects.all().delete()
    press(page, "a")
    expect(page.get_by_role("alert")).to_contain_text("was not saved. Your sign-in has expired")
    assert page.locator("[type=password]").count() == 0
    other = page.context.new_page()
    other.goto(page.get_by_role("link", name="Sign in in a new tab").get_attribute("href"))
    sign_in(other)
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".suggestion.accept")).to_have_count(1)


def test_a_paper_is_curated_blind_by_two_and_settled_by_a_reviewer(visit, curator, colleague, reviewer, paper):
    judge = visit(reviewer, paper.get_absolute_url())
    press(judge, "i")
    judge.get_by_role("button", name="Curate twice").click()
    expect(judge.locator(".bar")).to_contain_text("Double")
    for person, key in ((curator, "a"), (colleague, "r")):
        page = visit(person)
        page.get_by_role("button", name="Next paper").click()
        page.wait_for_url("**/papers/*/")
        assert page.locator(".suggestion.accept").count() == 0
        press(page, "3", "a", "4", key, "d", "Enter")
        expect(page.get_by_text("No other paper is waiting")).to_be_visible()
    judge.reload()
    expect(judge.get_by_role("tab", name="Disagreements")).to_be_in_viewport(ratio=1)
    press(judge, "g")
    expect(judge.locator("#settle tr").nth(1)).to_contain_text(re.compile(r"Araraquara/SP.*accepted\s*rejected", re.S))
    judge.locator("#settle").get_by_label("Accept Araraquara/SP").click()
    expect(judge.get_by_text("Everything is settled")).to_be_visible()
    assert lab.accepted(paper) == {PIPER, "Araraquara/SP"}
    judge.goto("/dashboard/")
    expect(judge.locator("section", has_text="Agreement")).to_contain_text("Species")
