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
        clients = {s.pid for s in sockets if s.pid and s.laddr and s.raddr == (s.laddr.ip, port)}
        doors = (s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN and s.pid in clients and s.laddr)
        relays = any(not ipaddress.ip_address(door).is_loopback for door in doors)
        return relays or bool(_users_of(port) - {0, os.geteuid()})
    return False


def _users_of(port: int) -> set[int]:
    """psutil can't see another user's process, but the kernel's table has the owner of every socket."""
    rows = (line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:])
    ours = (row for row in rows if row[3] == _ESTABLISHED and row[2] == f"{row[1].partition(':')[0]}:{port:04X}")
    return {int(row[7]) for row in ours}
