"""The two pages: the report with the explorer's scripts, and the gate, which holds nothing of the study."""

import threading
from functools import cache
from pathlib import Path

from markupsafe import Markup

from wordtide.core.fingerprint import PACKAGE
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.report.page import Live, render_report
from wordtide.report.script import policy

_FOLDER = Path(__file__).parent
# Matplotlib's fonts and settings are shared by all threads.
DRAWING = threading.RLock()


def _live() -> Live:
    first = [_FOLDER / "connection.js", _FOLDER / "scripts" / "client.js"]
    scripts = dict.fromkeys([*first, *sorted(_FOLDER.glob("scripts/*.js"))])
    return Live(tuple(scripts), tuple(sorted(_FOLDER.glob("scripts/*.css"))))


@kept()
def drawn_page(snapshot: Snapshot) -> str:
    with DRAWING, snapshot.cursor() as connection:
        return render_report(snapshot.study, connection, live=_live())


def live_page(snapshot: Snapshot, erasure: str) -> str:
    """It names the results that it shows, and asks only about those."""
    shown = Markup('<meta name="wordtide" data-results="{}" data-erasure="{}"{}>\n</head>').format(
        snapshot.version, erasure, " data-frozen" if snapshot.warehouse.is_frozen else ""
    )
    return drawn_page(snapshot).replace("</head>", shown, 1)


@cache
def gate_page() -> str:
    """For a visit without the token, and for the time in which there are no whole results."""

    def joined(*paths: Path) -> Markup:
        return Markup("\n".join(path.read_text(encoding="utf-8") for path in paths))

    script = joined(_FOLDER / "connection.js", _FOLDER / "gate.js")
    sheets = PACKAGE / "report" / "templates"
    style = joined(sheets / "report.css", sheets / "controls.css", _FOLDER / "scripts" / "client.css")
    return joined(_FOLDER / "gate.html").format(
        policy=policy(script, is_live=True), style=style, script=script
    )
