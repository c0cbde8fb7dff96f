import pytest

from tests.support.browser import game_page


@pytest.fixture(scope="module")
def page():
    """One browser a module: Playwright holds the thread's event loop while it is open."""
    with game_page() as page:
        faults = []
        page.page.on("pageerror", faults.append)
        yield page
    assert faults == []
