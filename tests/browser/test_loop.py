import csv
import io
import re

from playwright.sync_api import expect

from curation.models import Paper, User
from tests import lab, writing
from tests.browser.acting import download, press, row, send
from tests.installation import eventually

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def create_account(page, name):
    for field, text in {"username": name, "password1": "long enough phrase", "password2": "long enough phrase"}.items():
        page.fill(f"[name={field}]", text)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("heading", name="Papers", exact=True)).to_be_visible()
    page.wait_for_load_state()


def test_from_the_first_visit_through_upload_review_and_retrain_to_export(visit):
    page = visit(None)
    create_account(page, "first")
    pepper = writing.pdf("10.5555/pepper1")
    files = {
        "pepper.pdf": pepper,
        "broken.pdf": pepper[:200],
        "senna.pdf": writing.pdf("10.5555/senna1", species="Senna alata"),
        "again.pdf": pepper,
    }
    page.evaluate(DROP, [[name, list(data)] for name, data in files.items()])
    expect(page.locator(".papers .badge.ready")).to_have_count(2)
    expect(page.locator(".uploads tr", has_text="broken.pdf")).to_contain_text("truncated")
    expect(page.locator("#receipts")).to_contain_text("again.pdf is already here")

    page.get_by_role("button", name="Next paper").click()
    expect(row(page, "Piper aduncum (Piperaceae)")).to_contain_text("p. 1")
    keys = ["Shift+A", "w", "c", "d", "Enter"]
    press(page, *keys)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Senna alata")
    assert lab.with_doi("10.5555/pepper1").records.count() == 5

    page.goto("/stages/")
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("tr", has_text="Stage 1")).to_contain_text("Live")
    expect(page.locator("svg.chart")).to_have_count(5)
    page.goto("/topics/")
    page.locator("td a").first.click()
    expect(page.locator(".map .lit").first).to_be_visible()

    page.goto("/records/")
    page.get_by_text("Export all").click()
    exported = csv.DictReader(io.StringIO(download(page, page.get_by_role("link", name="CSV").get_attribute("href"))))
    found = {
        (r["name"].lower(), r["bioActivity"], r["collectionSpecie"], r["collectionSite"], r["curator"])
        for r in exported
    }
    assert ("piperine", "Antifungal", "Piper aduncum (Piperaceae)", "Araraquara/SP", "first") in found
    assert 'nubbeprop:doi "10.5555/pepper1"' in download(
        page, page.get_by_role("link", name="Turtle").get_attribute("href")
    )


def test_an_empty_install_offers_demo_papers_marked_as_fiction(visit, curator):
    page = visit(curator)
    page.get_by_role("button", name="Add demo papers").click()
    expect(page.locator(".papers tr", has_text="Fictional").locator(".ready")).to_have_count(3)
    page.get_by_role("button", name="Remove the demo papers").click()
    expect(page.get_by_text("No papers yet")).to_be_visible()


def test_an_invited_viewer_can_read_but_is_offered_no_decisions(visit, admin, paper):
    page = visit(admin, "/team/")
    page.get_by_label("Role of the newcomer").select_option("1")
    page.get_by_role("button", name="Make a link").click()
    guest = visit(None, page.input_value("#invitation"))
    create_account(guest, "guest")
    guest.goto(paper.get_absolute_url())
    expect(row(guest, "piperine")).to_be_visible()
    assert (guest.locator(".verdicts").count(), User.objects.get(username="guest").role) == (0, 1)


def test_an_import_is_previewed_remapped_and_then_browsed_and_tidied(visit, admin):
    page = visit(admin, "/import/")
    send(
        page,
        "[name=file]",
        "ours.csv",
        lab.RECORDS.replace("name,year", "what,year").replace("Antioxidant", "Anti-inflamatory").encode(),
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("what").select_option("name")
    page.get_by_role("button", name="Preview again").click()
    expect(page.locator(".listing")).to_contain_text("kaempferol")
    assert not Paper.objects.exists()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("3 new records")).to_be_visible()

    page.get_by_role("link", name="Values").click()
    page.get_by_role("link", name="Bioactivity").click()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_text("is now a synonym")).to_be_visible()
    page.goto("/records/")
    page.get_by_label("Bioactivity").fill("Anti-inflammatory")
    page.get_by_role("button", name="Find").click()
    expect(page).to_have_url(re.compile("bioactivity=Anti-inflammatory"))
    expect(page.locator(".listing td:nth-child(2) a")).to_have_text(["quercetin"])
    page.goto("/sparql/")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("table")).to_contain_text("Senna multijuga")


def test_a_new_term_is_placed_a_related_paper_is_explained_and_a_lead_is_starred(visit, curator, paper):
    lab.load()
    lab.add_paper(species="Piper nigrum")
    page = visit(curator, paper.get_absolute_url())
    page.get_by_label("Add a bioactivity").fill("inhibition of cathepsin K")
    press(page, "Enter")
    term = paper.annotations.get().term
    eventually(lambda: term.refresh_from_db() or term.proposal)
    page.get_by_role("button", name="New term: place it").click()
    expect(page.get_by_label("It is a kind of")).to_have_value("enzyme inhibition")
    page.get_by_role("button", name="Keep this").click()
    expect(page.locator("#toast")).to_contain_text("is placed")
    press(page, "l")
    expect(page.locator("#related")).to_contain_text("both study Piper")
    page.goto(term.get_absolute_url())
    expect(page.locator("main")).to_contain_text("A kind of enzyme inhibition; target cathepsin K")

    page.goto("/leads/")
    page.get_by_role("button", name="Find leads now").click()
    expect(page.get_by_label("Star").first).to_be_visible()
    page.wait_for_load_state()
    page.locator("tr", has_text=re.compile(r"^\s*kaempferol.*testing for Antioxidant")).get_by_label("Star").click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    assert (
        download(page, "/leads.csv?mark=starred")
        .splitlines()[1]
        .startswith("Activity of a compound,kaempferol,Antioxidant")
    )
