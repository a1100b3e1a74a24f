import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

# Tests talk only to servers that they start. `make test` fetches the trunk beforehand.
os.environ |= {"HF_HUB_OFFLINE": "1", "no_proxy": "*", "FRONTISPIECE_BACKOFF": "0.01"}

from manuscripts.drawing.samples import draw_shelf
from manuscripts.network.client import Client
from manuscripts.network.manners import Manners
from tests.support.cli import Cli
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture
def start_server():
    servers = []

    def start(**options):
        servers.append(Server(**options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "library")


@pytest.fixture
def make_client(tmp_path):
    clients = []

    def make(**manners):
        clients.append(Client(Manners(**{"backoff": 0.01} | manners), tmp_path / "locks"))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture(scope="session")
def ingested_samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    draw_shelf(folder / "Drawn books")
    Cli(folder / "library")("ingest", folder / "Drawn books")
    return folder / "library"


@pytest.fixture
def shelf(ingested_samples, cli):
    """The command, on a copy of a library that holds the sample books."""
    shutil.copytree(ingested_samples, cli.library)
    return cli


@pytest.fixture
def sample(shelf):
    """A sample book's export, by a word of its title."""
    return lambda word: next(book for book in shelf.books() if word in book["label"])


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("the measuring data is not beside the checkout")
    return folder
