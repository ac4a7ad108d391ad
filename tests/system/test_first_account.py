import os
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who is connected")
# Passes one request on, byte for byte, as a forwarder of ports does.
RELAY = """
import socket, sys
with socket.create_server((sys.argv[1], 0)) as door:
    print(door.getsockname()[1], flush=True)
    with door.accept()[0] as visitor, socket.create_connection(("127.0.0.1", int(sys.argv[2]))) as server:
        server.sendall(visitor.recv(65536))
        while answer := server.recv(65536):
            visitor.sendall(answer)
"""


def test_the_first_account_is_closed_to_a_proxy_that_adds_no_headers_and_to_other_users(install):
    natuke = install()
    natuke.up("--no-workers")

    def status_through(address, prelude=""):
        command = [sys.executable, "-c", prelude + RELAY, address, natuke.url.rpartition(":")[2]]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as relay:
            try:
                return urllib.request.urlopen(f"http://127.0.0.1:{int(relay.stdout.readline())}/setup/").status
            except urllib.error.HTTPError as error:
                return error.status
            finally:
                relay.kill()

    assert status_through("0.0.0.0") == 403
    if os.geteuid() == 0:
        assert status_through("127.0.0.1", "import encodings.idna, os, socket; os.setuid(65534)") == 403
    assert status_through("127.0.0.1") == 200
