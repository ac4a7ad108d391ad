"""NatUKE as a user runs it: real processes, on a home of their own."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

MANAGE = Path(__file__).parent.parent / "manage.py"
PATIENCE = 180


def eventually(check, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError, psycopg.OperationalError):
            if outcome := check():
                return outcome
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Installation:
    def __init__(self, home, **environment):
        self.home, self.started, self.url, self.token = Path(home), [], None, ""
        self.environment = os.environ | {"NATUKE_HOME": str(home)} | environment
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)

    def run(self, *arguments, ok=True):
        command = [sys.executable, MANAGE, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=2 * PATIENCE)
        assert (done.returncode == 0) == ok, done.stderr
        return done

    def python(self, code):
        return self.run("shell", "-v0", "-c", code).stdout.strip()

    def start(self, *arguments):
        command = [sys.executable, MANAGE, *arguments]
        self.started.append(
            subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True, start_new_session=True)
        )
        return self.started[-1]

    def up(self, *options):
        process = self.start("up", "--port", "0", *options)
        self.url = process.stdout.readline().rpartition(" ")[2].strip().rstrip("/")
        assert self.url.startswith("http"), "NatUKE did not start"
        return process

    def stop(self):
        for process in self.started:
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=PATIENCE)
        self.started.clear()

    def sign_up(self):
        """Makes an admin, as whom `api` then acts."""
        self.token, self.sockets = self.python(
            "from curation import team; from natuke_web import home\n"
            "print(team.issue_token(User.objects.create(username='admin', role=4), 'test'), home.sockets())"
        ).split()

    def sql(self, query, *values):
        with psycopg.connect(host=self.sockets, user="natuke", dbname="postgres") as connection:
            cursor = connection.execute(query, values)
            return [row[0] for row in cursor] if cursor.description else None

    def api(self, path, body=None, content_type="application/json"):
        data = body if isinstance(body, bytes) else None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
        with urllib.request.urlopen(
            urllib.request.Request(f"{self.url}/api/v1/{path}", data, headers), timeout=60
        ) as answer:
            return json.load(answer)

    def upload(self, data, name="paper.txt"):
        head = f'--cut\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'.encode()
        return self.api("papers", head + data + b"\r\n--cut--\r\n", "multipart/form-data; boundary=cut")[0]["upload"][
            "id"
        ]

    def paper_of(self, upload):
        return eventually(lambda: self.api(f"uploads/{upload}")["paper"])

    def processes(self):
        """Those that carry this home in their environment, or work in its database or socket folder."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get("NATUKE_HOME") == str(self.home) or process.cwd() in (
                    str(self.home / "postgres"),
                    self.sockets,
                )
                found += [process] if ours and process.status() != psutil.STATUS_ZOMBIE else []
        return found
