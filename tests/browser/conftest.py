import os

import pytest

from tests.browser.lab import CHROMIUM, open_lab


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("THE BROWSER TESTS DID NOT RUN: install Chromium, and put it on the PATH")
    with open_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
