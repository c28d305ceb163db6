import os
from contextlib import closing

import pytest
from hypothesis import settings
from platformdirs import user_cache_path

from plumbline import Plumbline
from plumbline.core import Core
from plumbline.models.provision import Provision
from plumbline.settings import Settings
from plumbline_export.harness.servers import Server

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own folder or settings."""
    for name in [name for name in os.environ if name.startswith("PLUMBLINE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PLUMBLINE_HOME", str(tmp_path / "höme dir"))
    return tmp_path / "höme dir"


@pytest.fixture(scope="session")
def provision():
    """A real small LLM and the embedder, fetched and converted once, as `plumbline setup` does it."""
    provision = Provision(Settings(home=user_cache_path("plumbline-tests"), llm="HuggingFaceTB/SmolLM2-135M-Instruct"))
    provision.start().join()
    assert provision.failure is None
    return provision


@pytest.fixture(scope="session")
def gguf(provision):
    return provision.model.path


@pytest.fixture(scope="session")
def stocked_home(provision, tmp_path_factory):
    """Makes a new home folder that has the models."""

    def make():
        home = tmp_path_factory.mktemp("home")
        (home / "models").symlink_to(provision.folder)
        return home

    return make


@pytest.fixture(scope="session")
def plumbline(stocked_home, gguf):
    with Plumbline(home=stocked_home(), llm=str(gguf)) as plumbline:
        yield plumbline


@pytest.fixture
def make_core(stocked_home, gguf):
    made = []

    def make(**settings):
        made.append(Core(Settings(**{"home": stocked_home(), "llm": str(gguf)} | settings)))
        return made[-1]

    yield make
    for core in made:
        core.close()


@pytest.fixture(scope="session")
def server(stocked_home, gguf):
    server = Server(stocked_home(), "--llm", gguf)
    yield server
    server.stop()


@pytest.fixture
def start_server(stocked_home):
    started = []

    def start(*flags):
        started.append(Server(stocked_home(), *flags))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def client(server):
    with closing(server.client()) as client:
        yield client


@pytest.fixture
def researcher(stocked_home, gguf, tmp_path, monkeypatch):
    """Commands run in an empty folder, with the small LLM."""
    monkeypatch.setenv("PLUMBLINE_HOME", str(stocked_home()))
    monkeypatch.setenv("PLUMBLINE_LLM", str(gguf))
    monkeypatch.chdir(tmp_path)
