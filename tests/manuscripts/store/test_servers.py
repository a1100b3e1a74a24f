"""What we assume of PostgreSQL, its pooler and the queue."""

import os
import pickle
import shutil
import socket
import subprocess
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import make_url

from manuscripts.jobs.queue import Queue
from manuscripts.library.upgrade import open_catalogue
from tests.support.cli import wait_for

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
PASSWORD = "two words+one"


@pytest.fixture
def pooled(empty_postgresql, tmp_path):
    """The database's URL through PgBouncer, which asks for a password with a space in it."""
    if not (PGBOUNCER or os.environ.get("CI")):
        pytest.skip("needs pgbouncer")
    with psycopg.connect(empty_postgresql) as direct, socket.create_server(("127.0.0.1", 0)) as free:
        server, port = direct.info, free.getsockname()[1]
        target = f"host={server.host} port={server.port} dbname={server.dbname} user={server.user}"
        target += f" password={server.password}" * bool(server.password)
    (tmp_path / "users").write_text(f'"reader" "{PASSWORD}"')
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\npooled = {target}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
        f"unix_socket_dir =\nauth_type = plain\nauth_file = {tmp_path / 'users'}\n"
    )
    as_nobody = ["--user", "nobody"] * (os.geteuid() == 0)  # It refuses to run as root.
    with subprocess.Popen([PGBOUNCER, "--quiet", *as_nobody, tmp_path / "pgbouncer.ini"]) as pooler:
        try:
            wait_for(lambda: listens(port), 30)
            yield f"postgresql://reader:two%20words%2Bone@127.0.0.1:{port}/pooled"
        finally:
            pooler.kill()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_catalogue_and_the_queue_work_through_pgbouncer_with_a_space_in_the_password(pooled, tmp_path):
    with closing(open_catalogue(tmp_path, create=True, url=pooled)) as catalogue, closing(Queue(catalogue)) as queue:
        queue.wake_a_worker()
        assert queue.huey.pending_count() == 1
        with catalogue.reading() as connection:
            assert connection.exec_driver_sql("SHOW jit").scalar() == "off"


def test_the_urls_own_search_path_holds(empty_postgresql, tmp_path):
    with psycopg.connect(empty_postgresql, autocommit=True) as direct:
        direct.execute("CREATE SCHEMA covers")
        url = make_url(empty_postgresql).update_query_dict({"options": "-c search_path=covers"})
        open_catalogue(tmp_path, create=True, url=url.render_as_string(hide_password=False)).close()
        assert direct.execute("SELECT schemaname FROM pg_tables WHERE tablename = 'books'").fetchall() == [("covers",)]


class Payload:
    def __init__(self, folder):
        self.folder = str(folder)

    def __reduce__(self):
        return os.mkdir, (self.folder,)


def test_a_message_in_the_queue_carries_no_code(catalogue, redis_url, tmp_path):
    woken = []
    with closing(Queue(catalogue, redis_url, lambda: woken.append(True))) as queue:
        queue.huey.storage.enqueue(pickle.dumps(Payload(tmp_path / "made")))
        with pytest.raises(ValueError):
            queue.huey.dequeue()
        queue.wake_a_worker()
        queue.huey.execute(queue.huey.dequeue())
    assert (woken, (tmp_path / "made").exists()) == ([True], False)
