from tests.campaign.conftest import make_world
from tests.pages.conftest import show
from tests.review.conftest import owner_of, tab
from tests.site.conftest import market, new_tab, requester, site, url

__all__ = ["make_world", "market", "new_tab", "owner_of", "requester", "show", "site", "tab", "url"]
