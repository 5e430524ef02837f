import pytest

from tests.browser.host import HostedView
from tests.browser.lab import open_lab


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with open_lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def show(browser):
    """Puts a widget on a page. The test fails if the page reports an error."""
    views = []
    yield (
        lambda *arguments, **options: (
            views.append(HostedView(browser, *arguments, **options)) or views[-1]
        )
    )
    for view in views:
        view.page.close()
        assert view.errors == []
