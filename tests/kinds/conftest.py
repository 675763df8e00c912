from tests.campaign.conftest import make_world
from tests.pages.conftest import show
from tests.review.conftest import owner_of, tab

__all__ = ["make_world", "owner_of", "show", "tab"]
