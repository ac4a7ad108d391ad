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

from tests import writing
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


def test_two_retrains_at_once_and_a_message_delivered_again_while_its_job_runs(natuke):
    """Celery delivers a message again when its job outlasts the visibility timeout."""
    before = len(natuke.api("stages"))
    with stalled(natuke, "curation_stagenode") as reached:
        first = natuke.api("stages", {})
        reached()
        second = natuke.api("stages", {})
        assert (
            natuke.python(f"from curation import jobs; print(jobs.run({first['id']}), jobs.run({second['id']}))")
            == "False False"
        )
    assert (finished(natuke, first), finished(natuke, second)) == ("done", "done")
    assert [stage["live"] for stage in natuke.api("stages")] == [False] * (before + 1) + [True]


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


def test_a_worker_with_another_home_takes_its_share(natuke, install):
    shared = {
        "DATABASE_URL": f"postgresql://natuke@/postgres?host={natuke.sockets}",
        "REDIS_URL": f"unix://{natuke.sockets}/redis",
    }
    second = install("second", NATUKE_FILES=str(natuke.home / "files"), **shared)
    second.start("worker", "--queue", "papers")
    with stalled(natuke, "curation_passage"):
        uploads = [natuke.upload(new_paper()) for _ in range(4)]
        eventually(
            lambda: (
                len(natuke.sql("SELECT DISTINCT worker FROM curation_job WHERE state = 'running' AND kind = 'read'"))
                == 2
            )
        )
    assert all(natuke.paper_of(upload) for upload in uploads)
    assert not (second.home / "postgres").exists()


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
