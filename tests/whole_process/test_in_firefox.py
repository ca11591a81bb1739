"""A short visit to the report and the explorer in a second browser."""

import pytest
from helpers.exploring import exploring
from helpers.firefox import ENTER, firefox, needs_firefox
from helpers.studies import command, rows

import wordtide

pytestmark = [pytest.mark.slow, needs_firefox]


def counted(study, *options):
    return f"{int(command('posts', study, *options, '--count').stdout):,} posts"


def test_the_page_and_the_explorer_count_as_the_command_does(finished_demo, tmp_path):
    study = finished_demo.folder
    [(burst,), *_] = rows(wordtide.open(study), "SELECT slice FROM burst_slices ORDER BY first_day")
    with firefox(tmp_path / "profile") as tab, exploring(study) as explorer:
        tab.go((study / "report.html").as_uri())
        tab.click(".stories [data-posts]")
        assert tab.text("#posts[open] .total") == counted(study, "--slice", burst)
        tab.back()
        tab.until("!document.querySelector('#posts').open && location.protocol === 'file:'")

        tab.go(explorer.link)
        tab.click("#search")
        tab.type(f"rescu* OR boat{ENTER}")
        assert tab.text(".sum [data-total]") == counted(study, "--query", "rescu* OR boat")
        assert tab.text(".concordance .hit").lower().startswith(("rescu", "boat"))
        address = tab.until("location.href")["value"]
        assert explorer.token not in address

        tab.go("about:blank")
        tab.go(f"{address}&from=2024-03-01")
        assert tab.text(".sum [data-total]") == counted(
            study, "--query", "rescu* OR boat", "--from", "2024-03-01"
        )
