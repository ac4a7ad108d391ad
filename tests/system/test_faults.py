"""Each fault is done to a running installation. Nothing that it acknowledged may be lost, and no paper may stick."""

import itertools
import os
import signal
import stat
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest
import redis

from tests import pdfs, writing
from tests.installation import Installation, eventually

serial = itertools.count()


@pytest.fixture(scope="module")
def natuke(tmp_path_factory):
    # After the first start, all must work without the model hub.
    from natuke_web import supervisor

    supervisor.fetch_models()
    installation = Installation(tmp_path_factory.mktemp("faults") / "home", HF_HUB_OFFLINE="1")
    installation.sign_up()
    installation.up()
    yield installation
    installation.stop()


@pytest.fixture
def neighbour(natuke, install):
    """Another home, which shares only Postgres, Redis and the files."""
    return install(
        "second",
        NATUKE_FILES=str(natuke.home / "files"),
        DATABASE_URL=f"postgresql://natuke@/postgres?host={natuke.sockets}",
        REDIS_URL=f"unix://{natuke.sockets}/redis",
    )


def new_paper():
    return writing.text(more=[f"This is experiment {next(serial)}."])


def accept(natuke, paper):
    return natuke.api(f"papers/{paper}/decisions", {"property": "name", "value": "piperine", "verdict": "accept"})


def healthy(natuke):
    return urllib.request.urlopen(f"{natuke.url}/healthz").status == 200


@contextmanager
def stalled(natuke, table):
    """Whatever writes to this table waits, in the middle of its work."""
    with psycopg.connect(host=natuke.sockets, user="natuke", dbname="postgres") as blocker:
        blocker.execute(f"LOCK {table} IN SHARE MODE")
        yield lambda: eventually(
            lambda: natuke.sql("SELECT pid FROM pg_locks WHERE NOT granted AND relation = %s::regclass", table)
        )


def kill_worker_of(natuke, kind):
    [worker] = natuke.sql("SELECT worker FROM curation_job WHERE state = 'running' AND kind = %s", kind)
    os.kill(int(worker.rpartition(":")[2]), signal.SIGKILL)


def finished(natuke, job):
    return eventually(lambda: (state := natuke.api(f"jobs/{job['id']}")["state"]) in ("done", "failed") and state)


def test_a_worker_killed_in_the_middle_of_a_paper(natuke):
    with stalled(natuke, "curation_passage") as reached:
        upload = natuke.upload(new_paper())
        reached()
        kill_worker_of(natuke, "read")
    assert natuke.api(f"papers/{natuke.paper_of(upload)}/suggestions")["suggestions"]["species"]


def test_a_worker_killed_in_the_middle_of_a_retrain_which_meanwhile_holds_up_no_upload(natuke):
    before = len(natuke.api("stages"))
    with stalled(natuke, "curation_stagenode") as reached:
        job = natuke.api("stages", {})
        reached()
        assert accept(natuke, natuke.paper_of(natuke.upload(new_paper())))
        kill_worker_of(natuke, "retrain")
        assert len(natuke.api("stages")) == before
    assert finished(natuke, job) == "done"
    assert [stage["live"] for stage in natuke.api("stages")] == [False] * before + [True]


def test_two_retrains_at_once(natuke):
    before = len(natuke.api("stages"))
    with stalled(natuke, "curation_stagenode") as reached:
        first = natuke.api("stages", {})
        reached()
        second = natuke.api("stages", {})
        assert natuke.python(f"from curation import jobs; print(jobs.run({second['id']}))") == "False"
    assert (finished(natuke, first), finished(natuke, second)) == ("done", "done")
    assert [stage["live"] for stage in natuke.api("stages")] == [False] * (before + 1) + [True]


def test_a_job_that_outlasts_the_visibility_timeout_is_delivered_again_and_done_once(natuke, neighbour):
    broker, before = redis.Redis(unix_socket_path=f"{natuke.sockets}/redis"), len(natuke.api("stages"))
    eventually(lambda: not natuke.sql("SELECT id FROM curation_job WHERE state IN ('queued', 'running')"))
    earlier = set(broker.zrange("unacked_index", 0, -1))
    with stalled(natuke, "curation_stagenode") as reached:
        job = natuke.api("stages", {})
        reached()
        # Celery keeps the time of each delivery here. The next worker to start finds this one long overdue.
        delivered = set(broker.zrange("unacked_index", 0, -1)) - earlier
        assert broker.zadd("unacked_index", dict.fromkeys(delivered, 0), ch=True)
        neighbour.start("worker", "--queue", "training")
        eventually(lambda: not broker.zcount("unacked_index", 0, 0) and not broker.llen("training"))
    assert finished(natuke, job) == "done"
    assert natuke.sql("SELECT attempts FROM curation_job WHERE id = %s", job["id"]) == [1]
    assert len(natuke.api("stages")) == before + 1


def test_a_pdf_that_crashes_or_hangs_its_reader_fails_with_the_reason_and_the_next_is_read(natuke):
    def reason(upload):
        return eventually(lambda: natuke.api(f"uploads/{upload}")["error"])

    natuke.paper_of(natuke.upload(new_paper()))
    endless = pdfs.endless_pdf()
    upload = natuke.upload(endless, "endless.pdf")
    [worker] = eventually(
        lambda: natuke.sql(
            "SELECT worker FROM curation_job WHERE state = 'running' AND kind = 'read' AND subject = %s", upload
        )
    )
    [reader] = psutil.Process(int(worker.rpartition(":")[2])).children()
    idle = reader.cpu_times().user
    eventually(lambda: reader.cpu_times().user > idle + 2)
    reader.kill()
    assert "crashed" in reason(upload)

    assert natuke.upload(endless, "endless.pdf") == upload
    behind = natuke.upload(new_paper())
    assert "took more than 75 seconds" in reason(upload)
    assert natuke.paper_of(behind)
    assert natuke.sql("SELECT attempts FROM curation_job WHERE kind = 'read' AND subject = %s", upload) == [1, 1]


def test_redis_restarted_empty(natuke):
    with stalled(natuke, "curation_passage") as reached:
        uploads = [natuke.upload(new_paper()) for _ in range(4)]
        reached()
        os.kill(redis.Redis(unix_socket_path=f"{natuke.sockets}/redis").info()["process_id"], signal.SIGKILL)
        uploads.append(natuke.upload(new_paper()))
    assert all(natuke.paper_of(upload) for upload in uploads)


def test_postgres_crashed_and_restarted(natuke):
    paper = natuke.paper_of(natuke.upload(new_paper()))
    accept(natuke, paper)
    uploads = [natuke.upload(new_paper()) for _ in range(3)]
    pid_file = natuke.home / "postgres" / "postmaster.pid"
    old = pid_file.read_text().split()[0]
    os.kill(int(old), signal.SIGQUIT)
    eventually(lambda: pid_file.read_text().split()[:1] not in ([], [old]) and healthy(natuke))
    assert all(natuke.paper_of(upload) for upload in uploads)
    assert [decision["value"] for decision in natuke.api(f"papers/{paper}/decisions")] == ["piperine"]


def test_everything_killed_outright_and_started_again(natuke):
    paper = natuke.paper_of(natuke.upload(new_paper()))
    accept(natuke, paper)
    uploads = [natuke.upload(new_paper()) for _ in range(3)]
    services = natuke.processes()
    os.killpg(natuke.started[-1].pid, signal.SIGKILL)
    for process in services:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    natuke.stop()
    natuke.up()
    assert all(natuke.paper_of(upload) for upload in uploads)
    assert [decision["value"] for decision in natuke.api(f"papers/{paper}/decisions")] == ["piperine"]


def test_a_second_up_prints_the_url_and_leaves_the_first_running(natuke):
    assert natuke.run("up").stdout.strip() == f"{natuke.url}/"
    assert healthy(natuke)


def test_a_worker_with_another_home_takes_its_share(natuke, neighbour):
    neighbour.start("worker", "--queue", "papers")
    with stalled(natuke, "curation_passage"):
        uploads = [natuke.upload(new_paper()) for _ in range(4)]
        eventually(
            lambda: (
                len(natuke.sql("SELECT DISTINCT worker FROM curation_job WHERE state = 'running' AND kind = 'read'"))
                == 2
            )
        )
    assert all(natuke.paper_of(upload) for upload in uploads)
    assert not (neighbour.home / "postgres").exists()


def test_other_users_can_reach_neither_the_data_nor_the_sockets(natuke):
    folders = [natuke.home, Path(natuke.sockets), *natuke.home.iterdir()]
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in folders} == {0o700}
    ours = {process.pid for process in natuke.processes()}
    listening = [c.laddr.ip for c in psutil.net_connections() if c.status == "LISTEN" and c.pid in ours]
    assert set(listening) == {"127.0.0.1"}


def test_a_backup_made_while_running_restores_whole_and_ctrl_c_leaves_nothing(natuke, install, tmp_path):
    accept(natuke, natuke.paper_of(natuke.upload(new_paper())))
    natuke.run("backup", tmp_path / "backup.zip")
    restored = install("restored")
    restored.run("restore", tmp_path / "backup.zip")
    restored.run("verify")
    for installation in (natuke, restored):
        installation.run("export", "--out", tmp_path / f"{installation.home.name}.csv")
    assert b"piperine" in (tmp_path / "home.csv").read_bytes() == (tmp_path / "restored.csv").read_bytes()

    assert len(natuke.processes()) > 5
    os.killpg(natuke.started[-1].pid, signal.SIGINT)
    assert natuke.started[-1].wait(60) == 0
    eventually(lambda: not natuke.processes(), 5)
