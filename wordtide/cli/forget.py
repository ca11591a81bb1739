import sys
from pathlib import Path

import click

from wordtide.cli.output import quoted, say
from wordtide.cli.run import run_and_tell
from wordtide.core.errors import UserError


@click.command("forget")
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--post", "posts", multiple=True, metavar="ID", help="A post, by its id or URL. Repeatable.")
@click.option(
    "--author", "authors", multiple=True, metavar="NAME", help="An author's posts, now and later. Repeatable."
)
@click.option(
    "--containing", multiple=True, metavar="TEXT", help="The posts that hold this text now. Repeatable."
)
@click.option(
    "--file", "files", multiple=True, metavar="PATH", type=Path, help="An input file's rows. Repeatable."
)
@click.option("--source", metavar="NAME", help="Look for posts and authors only in this source.")
@click.option(
    "--yes", is_flag=True, help="Do not ask first. Without a terminal, needed only to erase most posts."
)
def command(
    folder: Path,
    posts: tuple[str, ...],
    authors: tuple[str, ...],
    containing: tuple[str, ...],
    files: tuple[Path, ...],
    source: str | None,
    yes: bool,
) -> None:
    """Erase posts, authors or files from all that Wordtide wrote, and keep them out.

    Your own files are never changed. Those that still hold the posts are named.
    """
    if not (posts or authors or containing or files) or not all(text.strip() for text in containing):
        raise UserError("Say what to forget, with --post, --author, --containing or --file.")

    from wordtide.core.study import FEEDS_FOLDER, study_folder
    from wordtide.core.wording import counted
    from wordtide.orchestration.forgetting import erase, finish_erasing
    from wordtide.resources.coding.forgotten_texts import sheets_with_erased_posts
    from wordtide.resources.forget_targets import Targets, find_targets
    from wordtide.resources.warehouse import Warehouse

    study = study_folder(folder, writable=True)
    with Warehouse(study).writing():
        finish_erasing(study)
        # A replaced file may hold what the study itself no longer does.
        Warehouse(study).sweep(grace_seconds=0)
        found = find_targets(study, Targets(posts, authors, containing, files, source))
        if not yes and sys.stdin.isatty():
            click.confirm(
                f"Erase {found.posts:,} posts for good, from frozen results too?", abort=True, err=True
            )
        elif not yes and found.posts > found.staying:
            raise UserError(
                f"This would erase {found.posts:,} posts, and leave {found.staying:,}. If you mean that, add --yes."
            )
        edited = erase(study, found.forgotten)
        say(
            f"Erased {counted(found.posts, 'post')} from the study, its frozen results and Dagster's history."
        )
        for file in found.files:
            if (study / file).exists() and not file.startswith(f"{FEEDS_FOLDER}/"):
                say(f"Your own file still holds them: {study / file}")
        for path in edited:
            say(f"A file that you have edited may still hold them: {path}")
        for line in sheets_with_erased_posts(study):
            say(line)
        if found.echoes:
            say(
                f"{found.echoes:,} other posts repeat such a text or mention such an author. See --containing."
            )
        try:
            run_and_tell(study, fetch=False)
        except UserError as error:
            say(f"The results could not be made anew. {error} Then: wordtide run {quoted(folder)}", err=True)
