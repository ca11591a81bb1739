"""The page's script, and the way in which data reaches it."""

import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from wordtide.analysis import ANALYSES, folder_of

_FOLDER = Path(__file__).parent / "scripts"
# These run first, and all the others build on them.
_FIRST = ("dom", "posts")


@cache
def script(added: tuple[Path, ...] = ()) -> Markup:
    """The shared scripts and each analysis' own, as one module. `reading` and the `added` come when all is drawn."""
    own = [path for analysis in ANALYSES for path in sorted(folder_of(analysis).glob("report/*.js"))]
    return joined([*_shared(), *own, _FOLDER / "reading.js", *added])


@cache
def section_script(analysis: str) -> Markup:
    """Those that one section needs in a notebook, which has no bar to search in and no review to save."""
    paths = [*_shared(), *sorted(folder_of(analysis).glob("report/*.js"))]
    return joined([path for path in paths if path.stem not in ("search", "review")])


def _shared() -> list[Path]:
    others = [path for path in sorted(_FOLDER.glob("*.js")) if path.stem not in (*_FIRST, "reading")]
    return [*(_FOLDER / f"{name}.js" for name in _FIRST), *others]


def joined(paths: list[Path]) -> Markup:
    """Files of the package, as one piece of markup."""
    return Markup("\n".join(path.read_text(encoding="utf-8") for path in paths))


def policy(allowed: str, *, is_live: bool = False) -> str:
    """The browser then runs that script alone, lets it make no markup of text, and asks only a live page's server."""
    digest = b64encode(sha256(allowed.encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'; "
        "require-trusted-types-for 'script'; base-uri 'none'; form-action 'none'"
    ) + ("; connect-src 'self'" if is_live else "")


def as_json(value: object) -> Markup:
    """Without a "<", with which a post could end the element that holds it, or a mark that turns the text."""
    written = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False, default=str)
    return Markup(re.sub("[<\u202a-\u202e\u2066-\u2069]", lambda sign: f"\\u{ord(sign[0]):04x}", written))
