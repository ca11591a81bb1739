from helpers.small_study import connect, march, small_tables, study

from wordtide.analysis.bursts.report import section as timeline
from wordtide.display.reading import Reader


def test_bursts_late_in_a_long_study_get_a_closer_panel():
    tables = small_tables()
    assert timeline.gather(Reader(study(), connect(tables))).figure.zoom is None
    tables["timeline"] += [(march(day), 0, 0.0, None) for day in range(-700, 1)]
    assert timeline.gather(Reader(study(), connect(tables))).figure.zoom == (march(-7), march(10))


def test_sources_beyond_the_palette_are_added_up():
    tables = small_tables() | {
        "daily_counts": [(f"s{posts}", march(1), posts, posts) for posts in range(1, 11)]
    }
    sources = timeline.gather(Reader(study(), connect(tables))).figure.sources
    assert {name: posts[march(1)] for name, posts in sources.items()} == (
        {"s10": 10, "s9": 9, "s8": 8, "s7": 7, "s6": 6, "s5": 5, "s4": 4, "3 other sources": 6}
    )
