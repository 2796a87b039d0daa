"""The command group, and the one place where errors become exit statuses."""

import atexit
import gc
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

import click

from longcheck.cli.console import tell
from longcheck.cli.status import Status
from longcheck.errors import CheckError, LongcheckError
from longcheck.files import is_disk_full

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# Command name -> the module of this package that defines `<name>_command`.
_COMMANDS = {
    "check": "check",
    "verify": "check",
    "claims": "claims",
    "batch": "batch",
    "compare": "compare",
    "render": "render",
    "serve": "serve",
    "mcp": "serve",
    "download": "download",
    "cache": "cache",
    "eval": "evaluate",
    "train": "train",
    "train-reader": "train",
    "finetune": "finetune",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"longcheck.cli.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="longcheck")
def longcheck() -> None:
    """Check long text, above all LLM answers, for factual errors."""


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # Collecting among the libraries' objects, as they load and again at the exit, takes a quarter of a short run.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    try:
        return int(longcheck.main(arguments, prog_name="longcheck", standalone_mode=False) or Status.DONE)
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except click.Abort:
        tell("interrupted")
        return Status.INTERRUPTED
    except LongcheckError as error:
        tell(f"error: {error}")
        return Status.INCOMPLETE if isinstance(error, CheckError) else Status.BAD_INPUT
    except Exception as error:
        if is_disk_full(error):
            tell("error: the disk is full; free some space and run the command again")
            return Status.BAD_INPUT
        if os.environ.get("LONGCHECK_DEBUG"):
            traceback.print_exc(file=sys.stderr)
        tell(f"a bug in longcheck: {type(error).__name__}: {error} (set LONGCHECK_DEBUG=1 for the traceback)")
        return Status.BUG
