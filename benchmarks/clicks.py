"""What a curator waits for, timed in Chromium on real PDFs.

python -m benchmarks.clicks FOLDER_OF_PDFS
"""

import os
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.running import command, server
from benchmarks.timing import seconds, show

# From the click to the frame that shows the saved row.
CLICK = """row => new Promise(done => {
  const started = performance.now();
  const shown = () => requestAnimationFrame(() => done(performance.now() - started));
  document.addEventListener("swapped", shown, { once: true });
  document.querySelectorAll(".suggestion .verdicts [value=accept]")[row].click();
})"""
OPENED = "() => performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"
PICTURED = "() => performance.getEntriesByType('resource').find(entry => entry.name.includes('/pages/1?'))?.responseEnd"


def drive(page: Page, files: list[Path]) -> None:
    page.goto("/")
    for field in ("username", "password1", "password2"):
        page.fill(f"[name={field}]", "benchmarker")
    page.get_by_role("button").click()

    def upload() -> None:
        page.set_input_files("#drop input", files)
        page.locator(".papers .ready").nth(len(files) - 1).wait_for(timeout=1_000_000)

    show(f"upload {len(files)} PDFs, until all are ready", [seconds(upload)])
    times = defaultdict(list)
    for address in [link.get_attribute("href") or "" for link in page.locator(".papers td a").all()]:
        page.goto(address)
        times["a paper opens"].append(page.evaluate(OPENED) / 1000)
        times["its first page is pictured"].append(page.wait_for_function(PICTURED).json_value() / 1000)
        page.wait_for_load_state("networkidle")
        times["a decision is saved and shown"] += [page.evaluate(CLICK, row) / 1000 for row in range(5)]
    for name, found in times.items():
        show(name, found)


def main(files: list[Path]) -> None:
    command("suggest on one PDF, cold, with an empty home", "suggest", files[0])
    with server() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        drive(browser.new_page(base_url=url), files)
    with server():
        pass
    command("retrain", "retrain")
    command("suggest on one PDF, cold, with a live stage", "suggest", files[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["NATUKE_HOME"] = home
        main(sorted(Path(sys.argv[1]).glob("*.pdf")))
