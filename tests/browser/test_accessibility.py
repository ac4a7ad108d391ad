import pytest
from axe_playwright_python.sync_playwright import Axe

from curation import jobs
from curation.models import Comparison, Job
from tests import lab, writing
from tests.browser.acting import press, send

PAGES = """/ /records/ /search/?q=piperine /map/ /values/ /sparql/ /leads/ /stages/ /topics/ /topics/0/ /dashboard/ /techniques/ /api/
/team/ /system/ /import/ /vocabularies/ /dictionaries/ /comparisons/ /password/ /login/ /nowhere""".split()  # noqa: SIM905


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_page_has_a_serious_fault_or_needs_scrolling_sideways(visit, admin, scheme):
    lab.load()
    paper = lab.add_paper(name="paper.pdf", data=writing.pdf())
    lab.finish(lab.add_paper(species="Senna alata"), admin, species="Senna alata")
    lab.retrain()
    comparison = Comparison.objects.create(methods=[], year=2008)
    jobs.enqueue(Job.Kind.COMPARE, comparison.pk)
    lab.work()
    page, faults = visit(admin), {}
    page.evaluate("scheme => localStorage.theme = scheme", scheme)

    def examine(where):
        found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        faults.update(
            {(where, v["id"]): v["nodes"][0]["html"][:200] for v in found if v["impact"] in ("serious", "critical")}
        )
        if page.evaluate("() => document.documentElement.scrollWidth > innerWidth"):
            faults[where, "width"] = "wider than the window"

    term = lab.with_doi("10.5555/one").annotations.first().term
    for path in [*PAGES, term.get_absolute_url(), f"/comparisons/{comparison.pk}/"]:
        page.goto(path)
        examine(path)
    page.goto("/import/")
    send(page, "[name=file]", "ours.csv", lab.RECORDS.encode())
    page.get_by_role("button", name="Preview").click()
    page.wait_for_selector(".listing")
    examine("preview")
    page.goto(paper.get_absolute_url())
    for keys in (["3"], ["Shift+A", "2", "r", "v"], ["w"], ["c"], ["t"], ["i"], ["l"], ["h"], ["?"], ["Escape", "d"]):
        press(page, *keys)
        examine(f"review after {keys}")
    assert faults == {}
