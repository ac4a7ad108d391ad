"""The `natuke` command: Django's management commands, with the services that each one needs."""

import signal
import sys

import django
from django.core.management import execute_from_command_line, get_commands

from natuke_web import home, services

WITHOUT_SERVICES = {"read", "benchmark", "test", "help", "version"}
WITHOUT_UPGRADE = {"restore", "backup", "migrate", "makemigrations", "showmigrations"}


def main() -> None:
    # Results hold Greek letters and primes, and JSON is UTF-8 whatever the terminal is.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "up")
    # As an exception, a request to stop passes through everything that has something to stop.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    try:
        _execute(arguments)
    except home.HomeError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(0 if arguments[0] in ("up", "worker") else 130)


def _interrupt(number: int, frame: object) -> None:
    for later in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(later, signal.SIG_IGN)
    raise KeyboardInterrupt


def _execute(arguments: list[str]) -> None:
    command, line = arguments[0], ["natuke", *arguments]
    standalone = command in WITHOUT_SERVICES or (command == "suggest" and not services.has_database())
    if standalone or {"-h", "--help", "--version"} & set(arguments):
        return execute_from_command_line(line)
    home.create()
    django.setup()
    if command == "check" or command not in get_commands():
        return execute_from_command_line(line)
    with services.running():
        if command not in WITHOUT_UPGRADE:
            from curation.upgrade import upgrade

            upgrade()
        return execute_from_command_line(line)
