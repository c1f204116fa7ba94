"""Chooses the command, and turns its errors and signals into exit statuses."""

import ctypes
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from typing import cast

import click

from gdviz.common.errors import InputError, as_refusal
from gdviz.common.garbage import collector_paused
from gdviz.common.progress import LONG_WORK
from gdviz.common.terminal import SPELL_OUT, printable

MODULES = {name: name for name in ("fit", "sweep", "inspect", "check", "export")} | {
    "show": "window"
}


class _Commands(click.Group):
    """Without a command's name, the arguments are the window's."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        """Each is imported only when it is used."""
        if name not in MODULES:
            return None
        with collector_paused():
            return cast(click.Command, getattr(import_module(f"gdviz.cli.{MODULES[name]}"), name))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*MODULES, "-h", "--help", "--version"):
            args = ["show", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gdviz")
def gdviz() -> None:
    """Watch gradient descent at work on your own data.

    `gdviz` alone opens the window, and `gdviz data.csv` opens it on a file.
    """


def _print_error(message: str) -> None:
    click.echo(f"gdviz: {message}", err=True)


def launch() -> None:
    """`gdviz-window`. On Windows it has no console, and Qt itself may be what failed."""
    if sys.platform == "win32":
        main(complain=lambda text: ctypes.windll.user32.MessageBoxW(None, text, "gdviz", 0))
    else:
        main()


def main(args: list[str] | None = None, complain: Callable[[str], object] = _print_error) -> None:
    streams = [one for one in (sys.stdout, sys.stderr) if isinstance(one, io.TextIOWrapper)]
    for stream in streams:  # pythonw has none
        stream.reconfigure(errors=SPELL_OUT)
    before = signal.signal(signal.SIGTERM, _terminate)
    try:
        status = gdviz.main(args, "gdviz", standalone_mode=False, windows_expand_args=False)
    except click.Abort:
        click.echo("Stopped.", err=True)
        status = 130
    except _Terminated:
        status = 143
    except (InputError, MemoryError, click.ClickException) as error:
        usage = isinstance(error, click.ClickException) and error.format_message()
        complain(printable(str(usage or as_refusal(error))))
        status = 2
    finally:
        signal.signal(signal.SIGTERM, before)
    if args is None and any(thread.name.startswith(LONG_WORK) for thread in threading.enumerate()):
        for stream in streams:
            stream.flush()
        os._exit(status or 0)  # Python would wait for work that nobody wants any more
    sys.exit(status)


class _Terminated(BaseException):
    """SIGTERM as an exception, so that half-written files are taken away."""


def _terminate(*_: object) -> None:
    raise _Terminated
