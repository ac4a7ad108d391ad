"""Who is at the other end of a connection from this machine."""

import ipaddress
import os
from contextlib import suppress
from pathlib import Path

import psutil

_ESTABLISHED = "01"


def strangers_on(port: int) -> bool:
    """Whether another user is connected to this port, or a program that takes connections from other machines.

    That finds a proxy which adds no headers. Only Linux tells this to a process that is not root.
    """
    with suppress(OSError, psutil.Error):
        sockets = psutil.net_connections("tcp")
        clients = {s.pid for s in sockets if s.raddr and s.raddr.port == port and s.pid}
        listening = (s for s in sockets if s.status == psutil.CONN_LISTEN and s.pid in clients and s.laddr)
        if any(s.laddr and not ipaddress.ip_address(s.laddr.ip).is_loopback for s in listening):
            return True
        return bool(_users_of(port) - {0, os.geteuid()})
    return False


def _users_of(port: int) -> set[int]:
    """psutil can't see another user's process, but the kernel's table has the owner of every socket."""
    rows = (line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:])
    return {int(row[7]) for row in rows if row[3] == _ESTABLISHED and int(row[2].rpartition(":")[2], 16) == port}
