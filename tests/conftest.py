import os
import secrets
import shutil
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from hypothesis import settings
from sqlalchemy import make_url

from manuscripts.library.upgrade import open_catalogue

# Tests talk only to servers that they start. `make test` fetches the trunk beforehand.
os.environ |= {"HF_HUB_OFFLINE": "1", "no_proxy": "*", "FRONTISPIECE_BACKOFF": "0.01"}
os.environ |= {"FRONTISPIECE_CATALOGUE_URL": "", "FRONTISPIECE_QUEUE_URL": ""}

from manuscripts.analysis.query_model import QueryModel
from manuscripts.lab.drawing.samples import draw_shelf
from manuscripts.network.client import Client
from manuscripts.network.policy import RequestPolicy
from manuscripts.store.database.file_locks import FileLocks
from tests.support import meanings
from tests.support.cli import Cli
from tests.support.server import Server
from tests.support.site import Site
from tests.support.stand_in import StandInModel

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


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases") and "catalogue_url" in metafunc.fixturenames:
        metafunc.parametrize("catalogue_url", ["sqlite", "postgresql"], indirect=True)


def server_url(variable):
    if not (os.environ.get(variable) or os.environ.get("CI")):
        pytest.skip(f"needs a server: set {variable}, or use .ci/run")
    return os.environ[variable]


@pytest.fixture
def redis_url():
    return server_url("TEST_REDIS_URL")


@pytest.fixture
def empty_postgresql():
    url, name = server_url("TEST_POSTGRESQL_URL"), f"test_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        yield make_url(url).set(database=name).render_as_string(hide_password=False)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def catalogue_url(request, monkeypatch):
    url = request.getfixturevalue("empty_postgresql") if getattr(request, "param", None) == "postgresql" else None
    monkeypatch.setenv("FRONTISPIECE_CATALOGUE_URL", url or "")
    return url


@pytest.fixture
def cli(tmp_path, catalogue_url):
    return Cli(tmp_path / "library")


@pytest.fixture
def catalogue(cli, catalogue_url, request):
    if "shelf" in request.fixturenames:
        request.getfixturevalue("shelf")
    with closing(open_catalogue(cli.library, create=True, url=catalogue_url)) as opened:
        yield opened


@pytest.fixture
def site(catalogue):
    return Site(catalogue)


@pytest.fixture
def librarian(cli, catalogue):
    """The site, signed in."""
    cli.add_account()
    return Site(catalogue).sign_in()


@pytest.fixture(autouse=True)
def stand_in(request, monkeypatch):
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setattr("manuscripts.library.ingesting.load_model", StandInModel)
        monkeypatch.setattr(QueryModel, "encode", staticmethod(meanings.encode))


@pytest.fixture
def trusting(cli, catalogue):
    """The site, signed in, and allowed to reach the tests' servers."""
    cli.settings('allow_hosts = ["127.0.0.1"]')
    cli.add_account()
    return Site(catalogue).sign_in()


@pytest.fixture
def make_client(tmp_path):
    clients = []

    def make(**policy):
        clients.append(Client(RequestPolicy(**{"backoff": 0.01} | policy), FileLocks(tmp_path / "locks")))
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
def shelf(ingested_samples, cli, catalogue_url):
    """The command, on a copy of a library that holds the sample books."""
    shutil.copytree(ingested_samples, cli.library)
    if catalogue_url:
        cli("copy-to-postgresql", catalogue_url)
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
