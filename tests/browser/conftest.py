"""A real browser, against a real server and real workers that share the tests' database."""

import os
import shutil

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from curation import jobs
from natuke_web import home
from pipeline.downloads import conda_prefix
from tests.installation import Installation, eventually

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def server(django_db_setup):
    database = f"postgresql://natuke@/{connection.settings_dict['NAME']}?host={home.sockets()}"
    installation = Installation(home.path(), DATABASE_URL=database, REDIS_URL=settings.REDIS_URL)
    installation.up()
    yield installation
    installation.stop()


@pytest.fixture(scope="package")
def browser():
    """The machine's Chromium or, with none, conda-forge's Firefox, which needs no root."""
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        if chromium and not os.environ.get("TEST_WITH_FIREFOX"):
            yield playwright.chromium.launch(executable_path=chromium, args=QUIET)
        else:
            prefix = conda_prefix("firefox", ["firefox", "gtk3", "alsa-lib", "fonts-conda-forge"])
            environment = os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=prefix / "bin" / "firefox", env=environment
            )


@pytest.fixture
def visit(transactional_db, server, browser):
    """Opens a page in a browser of its own, signed in as this person. A script's error fails the test."""
    contexts, errors = [], []

    def open_page(user, path="/"):
        contexts.append(browser.new_context(base_url=server.url, viewport={"width": 1280, "height": 720}))
        if user:
            client = Client()
            client.force_login(user, "django.contrib.auth.backends.ModelBackend")
            contexts[-1].add_cookies(
                [{"name": name, "value": cookie.value, "url": server.url} for name, cookie in client.cookies.items()]
            )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    eventually(lambda: not jobs.unfinished().exists())
    assert errors == []
