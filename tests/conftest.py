import os

import pytest

from tests.browser.lab import CHROMIUM, open_browser


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("THE BROWSER TESTS DID NOT RUN: install Chromium, and put it on the PATH")
    with open_browser() as browser:
        yield browser
