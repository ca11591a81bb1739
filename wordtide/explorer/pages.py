"""The two pages: the report with the explorer's scripts, and the gate, which holds nothing of the study."""

import json
import threading
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup, escape

from wordtide.assets import STEPS
from wordtide.assets.refresh import staleness
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import PACKAGE
from wordtide.core.study import REPORT_FILE
from wordtide.display.reading import Reader
from wordtide.explorer.snapshot import Snapshot, kept, version_of
from wordtide.report.page import render_report
from wordtide.report.script import as_json, joined, policy, script

_DATA_START = '<script type="application/json" id="data">'
_FOLDER = Path(__file__).parent
# Matplotlib's fonts and settings are shared by all threads.
DRAWING = threading.RLock()


class Page(NamedTuple):
    markup: str
    policy: str
    """Sent as a header, it lets no script run but the explorer's own, whoever made the study's report.html."""


def _written_report(snapshot: Snapshot) -> str | None:
    """report.html, if a run made that very file from the snapshot's tables, and with this code."""
    with suppress(UserError, OSError):
        study, catalog = snapshot.study, snapshot.warehouse.catalog()
        content = study.report_path.read_bytes()
        if (
            version_of(study, catalog) == snapshot.version
            and catalog.parts.get("report", {}).get(REPORT_FILE) == sha256(content).hexdigest()
            and not staleness(study, catalog, [STEPS["report"]], outside=False)
        ):
            return content.decode()
    return None


@kept()
def drawn_page(snapshot: Snapshot) -> Page:
    """The report's own markup, with the explorer's style sheets and scripts after the report's."""
    with snapshot.cursor() as connection:
        if not (report := _written_report(snapshot)):
            with DRAWING:
                report = render_report(snapshot.study, connection)
        looks = Reader(snapshot.study, connection).looks.for_script(is_live=True)
    first = [_FOLDER / "connection.js", _FOLDER / "scripts" / "client.js"]
    code = script(tuple(dict.fromkeys([*first, *sorted(_FOLDER.glob("scripts/*.js"))])))
    allowed = policy(code, is_live=True)
    markup, _, rest = report.rpartition(_DATA_START)
    data = json.loads(rest.partition("</script>")[0])
    data |= {"live": True, "palette": data["palette"] | looks}
    markup = markup.replace(escape(policy(script())), escape(allowed), 1)
    markup = markup.replace("</style>", f"{joined(sorted(_FOLDER.glob('scripts/*.css')))}</style>", 1)
    ending = f'</script>\n<script type="module">{code}</script>\n</body>\n</html>\n'
    return Page(f"{markup}{_DATA_START}{as_json(data)}{ending}", allowed)


def live_page(snapshot: Snapshot, erasure: str) -> Page:
    """It names the results that it shows, and asks only about those."""
    shown = Markup('<meta name="wordtide" data-results="{}" data-erasure="{}"{}>\n</head>').format(
        snapshot.version, erasure, " data-frozen" if snapshot.warehouse.is_frozen else ""
    )
    page = drawn_page(snapshot)
    return page._replace(markup=page.markup.replace("</head>", shown, 1))


@cache
def gate_page() -> Page:
    """For a visit without the token, and for the time in which there are no whole results."""
    code, sheets = joined([_FOLDER / "connection.js", _FOLDER / "gate.js"]), PACKAGE / "report" / "templates"
    style = joined([sheets / "report.css", sheets / "controls.css", _FOLDER / "scripts" / "client.css"])
    return Page(joined([_FOLDER / "gate.html"]).format(style=style, script=code), policy(code, is_live=True))
