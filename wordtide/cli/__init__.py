"""The `wordtide` command. Each subcommand imports its heavy libraries only when it runs."""

import atexit
import errno
import gc
import os
import re
import traceback
from typing import Any

import click

from wordtide.cli import (
    backfill,
    code,
    demo,
    explore,
    export,
    forget,
    freeze,
    init,
    posts,
    predict,
    run,
    serve,
    sql,
    status,
)
from wordtide.cli.output import printable
from wordtide.core.errors import UserError

_NO_ROOM = "no space left|disk is full|disk I/O error|not enough space|disk quota|file too large"


class _Mistake(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Dagster's imports make a million lasting objects, which the collector would walk again and again.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        # Polars reads this as it loads. It would keep all that it freed in the last second and a half.
        os.environ["_RJEM_MALLOC_CONF"] = "dirty_decay_ms:100,muzzy_decay_ms:0"
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise _Mistake(printable(str(error), keep="\n")) from None
        except Exception as error:
            # Each library has its own exception for a full disk, and Dagster wraps them.
            if re.search(_NO_ROOM, "".join(traceback.format_exception(error)), re.IGNORECASE):
                raise _Mistake(
                    "The study cannot be written, most likely because the disk is full. Nothing is lost: "
                    "make room, and run the command again."
                ) from None
            if isinstance(error, OSError) and error.errno != errno.EPIPE:
                raise _Mistake(f"{printable(str(error))}. Mend that, and run the command again.") from None
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wordtide")
def main() -> None:
    """See how a public conversation moves: its bursts, a word's domain, and what changed.

    Try `wordtide demo`. For your own exports, use `wordtide init` and then `wordtide run`.
    """


for _module in (
    demo,
    init,
    run,
    explore,
    status,
    sql,
    posts,
    code,
    predict,
    export,
    serve,
    backfill,
    freeze,
    forget,
):
    main.add_command(_module.command)
