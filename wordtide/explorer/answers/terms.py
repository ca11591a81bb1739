"""What the workbench's terms mean."""

import tomllib
from importlib.resources import files

from wordtide.explorer.declaring import Asked, answer
from wordtide.explorer.snapshot import Snapshot
from wordtide.report.terms import meanings


@answer
def terms(snapshot: Snapshot, asked: Asked) -> dict[str, str]:
    """By term: the report's meanings, and those of explorer/terms.toml."""
    return meanings() | tomllib.loads((files("wordtide.explorer") / "terms.toml").read_text("utf-8"))
