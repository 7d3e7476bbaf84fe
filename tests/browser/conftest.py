import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.server import lab_server

FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        (pytest.fail if os.environ.get("K8SLAB_NEED_BROWSER") else pytest.skip)("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS.split())


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with lab_server(tmp_path_factory.mktemp("lab")) as address:
        yield address
