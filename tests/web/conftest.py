import os
import shutil

import pytest

from tests.web.site import Tab, open_site


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    if not shutil.which("npm"):
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("THE WEB EDITION'S TESTS DID NOT RUN: install npm, and put it on the PATH")
    with open_site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def visit(browser, site):
    """Opens pages in one new browser profile. The test fails on any fault that they report."""
    tabs, context = [], browser.new_context(viewport={"width": 1366, "height": 900})

    def visit(name, wait=True):
        tabs.append(Tab(context, site, name, wait))
        return tabs[-1]

    visit.context = context
    yield visit
    site.missing.clear()
    site.open.set()
    context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
