import polars as pl
import pytest
from helpers import planted
from helpers.small_study import A_TO_B, connect, data_of, lines, page, small_tables, study, text_of, typed
from helpers.studies import make, write_settings, write_study

import wordtide
from wordtide.analysis.sensitivity.differences import domain_difference, pair_difference
from wordtide.core.errors import UserError
from wordtide.display.reading import Reader
from wordtide.report.methods import methods_text


def pairs(*rows):
    return pl.DataFrame(
        [(word, "z", *test) for word, *test in rows], ["word_a", "word_b", "z", "significant"], orient="row"
    )


def test_pairs_are_shared_lost_gained_or_flipped():
    own = pairs(
        ("same", 3.0, True),
        ("flip", 3.0, True),
        ("weak", 3.0, True),
        ("rare", -3.0, True),
        ("up", 1.0, False),
        ("noise", 1.0, False),
    )
    variant = pairs(
        ("same", 4.0, True),
        ("flip", -3.0, True),
        ("weak", -1.0, False),
        ("up", 3.0, True),
        ("new", 5.0, True),
        ("noise", -1.0, False),
    )
    counts, items = pair_difference(own, variant)
    assert counts == {
        "found": 4,
        "shared": 1,
        "gained": 2,
        "lost": 2,
        "untested": 1,
        "flipped": 1,
        "overlap": 1 / 6,
    }
    assert dict(items.select("word_a", "fate").rows()) == {
        "flip": "flipped",
        "weak": "lost",
        "rare": "lost",
        "up": "gained",
        "new": "gained",
    }
    assert pair_difference(own[4:], variant[5:]).counts["overlap"] is None


def test_words_are_shared_lost_or_gained():
    own, variant = (pl.DataFrame({"word": list(words), "strength": 1.0}) for words in ("abc", "bcde"))
    assert domain_difference(own, variant).counts == {
        "found": 4,
        "shared": 2,
        "gained": 2,
        "lost": 1,
        "overlap": 0.4,
    }


def test_another_preset_yields_to_the_keys_that_are_written():
    careful = study(preset="paper", cascade={"algorithm": "cnm"}).settings.rewritten({"preset": "careful"})
    assert (careful.cascade.algorithm, careful.cascade.weighted, careful.pairs.weight) == (
        "cnm",
        True,
        "texts",
    )


def test_the_studys_own_value_is_not_tried():
    asked = study(sensitivity={"algorithm": "cnm", "preset": []}).settings.sensitivity
    tried = {"radius": 3, "min_count": 5, "algorithm": "leiden", "preset": "careful"}
    assert [asked.values(*it) for it in tried.items()] == [[2, 5], [3, 10], ["cnm"], []]


@pytest.mark.parametrize(
    "wrong", [{"radius": [0]}, {"min_count": [0.5]}, {"algorithm": ["leidn"]}, {"threshold": [3]}]
)
def test_a_wrong_variant_is_refused(wrong):
    with pytest.raises(UserError, match=next(iter(wrong))):
        study(sensitivity=wrong)


def test_the_report_tells_each_variant():
    tables = small_tables() | {
        "sensitivity": [
            ("bank", None, "radius", "5", "3", 5, 6, 4, 2, 1, None, None, 4 / 7, 3, None),
            ("bank", None, "algorithm", "cnm", "leiden", 5, 5, 5, 0, 0, None, None, 1.0, 3, None),
            ("bank", None, "min_count", "99", "3", 5, *[None] * 8, "No pair reaches it."),
            (None, A_TO_B, "preset", "paper", "careful", 2, 1, 0, 0, 1, 1, 1, 0.0, 9, None),
        ],
        "sensitivity_words": [
            ("bank", "radius", "5", word, fate, strength)
            for word, fate, strength in (("rain", "lost", 5), ("fees", "gained", 1), ("loan", "gained", 2))
        ],
        "sensitivity_pairs": [
            (A_TO_B, "preset", "paper", "bank", "river", "flipped", -5.0, 3.0),
            (A_TO_B, "preset", "paper", "council", "loan", "lost", 4.0, None),
        ],
    }
    asked = {"sensitivity": {"min_count": [99]}}
    text = text_of(page(tables, **asked))
    assert "| radius = 5 in place of 3 | 6 | 80% | 57% | 1 rain | 2 loan, fees" in text
    assert "| min_count = 99 in place of 3 | – | No result. No pair reaches it." in text
    assert "with min_count 9 | 1 | 0% | 0% | 1 (1 untested) council + loan | 0 | 1 bank + river" in text
    assert (
        "One setting was changed at a time. The domain of “bank” kept 80% to 100% of its 5 words (the least with "
        "a word window of 5), and had 5 to 6 in all. "
        "The comparison kept 0% of its significant pairs, and up to 1 pair in one variant changed direction. "
        "1 variant gave no result."
    ) in lines(tables, **asked)
    opened = {typed(options) for *_, options, _ in data_of(page(tables, **asked))["posts"]["sides"]}
    assert "--slice burst-2024-03-09 --pair council loan" in opened
    lone = tables | {
        "sensitivity": [("bank", None, "radius", "5", "3", 1, 1, 1, 0, 0, None, None, 1.0, 3, None)]
    }
    assert any("100% of its 1 word," in line for line in lines(lone, **asked))
    methods = methods_text(Reader(study(**asked), connect(tables)))
    assert (
        "at a time: the radius (5), the threshold (99) and the algorithm (Clauset-Newman-Moore [Clauset et al., 2004])."
        in methods
    )


def test_unasked_the_report_says_how_to_ask():
    assert "add the line [sensitivity]" in text_of(page(small_tables()))
    assert not [line for line in lines(small_tables()) if "setting was changed" in line]


BURSTS = {"declared": [{"from": first, "to": last} for first, last in planted.BURSTS]}
STUDIES = {
    "careful": {"domains": {"lab": {"drop": ["coreaa"], "keep": ["zebra"]}}, "sensitivity": {"radius": [1]}},
    "paper": {
        "preset": "paper",
        "bursts": {"step": 25},
        "cascade": {"weighted": False},
        "sensitivity": {"radius": [], "min_count": [7, 10_000], "algorithm": ["leiden"], "random_seed": []},
    },
}
TABLES = {"radius": "pairs", "min_count": "pairs", "algorithm": "cascade"}


def verdicts(results):
    return {
        (a, b): z > 0
        for a, b, z in results.ztest_deltas.filter("significant")["word_a", "word_b", "z"].rows()
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
def test_each_row_is_what_a_run_with_that_setting_gives(tmp_path, name):
    settings, posts = {"seeds": ["lab"]} | STUDIES[name], planted.corpus(15)
    make(write_study(tmp_path / "own", posts, **settings), "sensitivity")
    own, other = wordtide.open(tmp_path / "own"), write_study(tmp_path / "other", posts)
    bursts = [{"from": first, "to": last} for first, last in own.burst_slices["first_day", "last_day"].rows()]
    assert len(bursts) == 2
    assert len(own.sensitivity) == {"careful": 10, "paper": 7}[name]
    assert min(own.sensitivity["gained", "lost"].sum().row(0)) > 0

    for row in own.sensitivity.iter_rows(named=True):
        setting, value = row["setting"], int(row["value"]) if row["value"].isdigit() else row["value"]
        table = TABLES.get(setting)
        change = {table: settings.get(table, {}) | {setting: value}} if table else {setting: value}
        is_careful = name == "careful"
        fixed = {
            "bursts": {"declared": bursts, "of": "seeds" if is_careful else "posts"},
            "templates": {"once": is_careful},
        }
        write_settings(other, **settings | change | fixed)
        variant = {"setting": setting, "value": row["value"]}
        make(other, "domain_words" if row["seed"] else "ztest_deltas")
        run = wordtide.open(other)
        if row["reason"]:
            assert (
                row["reason"] in run.unusable_seeds["reason"].item()
                if row["seed"]
                else run.ztest_deltas.is_empty()
            )
            continue
        if row["seed"]:
            assert (
                row["min_count"]
                == run.slice_sizes.filter(slice=run.cascade_levels["slice"][0])["min_count"].item()
            )
            before, after = (dict.fromkeys(it.domain_words["word"]) for it in (own, run))
            listed = dict(own.sensitivity_words.filter(**variant)["word", "fate"].rows())
        else:
            before, after = verdicts(own), verdicts(run)
            assert row["min_count"] == run.change_tests["min_count"].item()
            listed = {
                (a, b): fate
                for a, b, fate in own.sensitivity_pairs.filter(**variant)["word_a", "word_b", "fate"].rows()
            }
        shared = before.items() & after.items()
        fates = {item: "lost" for item in before if item not in after} | {
            item: "flipped" if item in before else "gained" for item, _ in after.items() - shared
        }
        assert listed == fates
        assert (row["own"], row["found"], row["shared"]) == (len(before), len(after), len(shared))
        assert row["overlap"] == pytest.approx(len(shared) / len(before | after))


@pytest.mark.slow
def test_it_changes_no_other_table_and_makes_only_what_is_new(tmp_path):
    def run(**more):
        write_settings(tmp_path, seeds=["lab"], bursts=BURSTS, **more)
        return make(tmp_path, "sensitivity"), wordtide.open(tmp_path)

    write_study(tmp_path, planted.corpus(8))
    made, results = run()
    assert made["sensitivity"] == []
    tables = {name: results[name] for name in results.tables if not name.startswith("sensitivity")}
    few = {"min_count": [], "algorithm": [], "random_seed": []}
    assert [len(parts) for parts in run(sensitivity=few | {"radius": [2]})[0].values()] == [4]
    assert len(run(sensitivity=few | {"radius": [2, 4]})[0]["sensitivity"]) == 2
    assert len(run(sensitivity=few | {"radius": [2, 4]}, change={"cluster": True})[0]["sensitivity"]) == 2
    assert [name for name, rows in tables.items() if not rows.equals(results[name])] == []
    assert [len(run()[1][name]) for name in ("sensitivity", "sensitivity_words", "sensitivity_pairs")] == [
        0
    ] * 3
