import pytest

from plumbline import Plumbline


@pytest.fixture
def library(stocked_home):
    with Plumbline(home=(home := stocked_home())) as plumbline:
        plumbline.library.home = home
        yield plumbline.library
