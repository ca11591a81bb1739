"""What `export --share` leaves out, and that hostile text stays text wherever a study shows it."""

import re
import shutil
from collections import defaultdict
from xml.etree import ElementTree

import polars as pl
import pytest
from helpers.hostile import COMMUNITIES, canaries, write_hostile_study
from helpers.masking import masked_copy
from helpers.studies import command, make, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.core.study import FROZEN_FILE
from wordtide.core.tables import Holds, count, table, text
from wordtide.ingest.words import contacts
from wordtide.report import sharing
from wordtide.report.page import render_report
from wordtide.settings import load_study
from wordtide.tables import TABLES

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


def test_every_column_declares_what_it_holds():
    assert [f"{name}.{it.name}" for name in TABLES for it in TABLES[name].columns if it.holds is None] == []


def test_a_column_that_declares_nothing_is_not_shared():
    number, unknown = count("number", ""), text("unknown", "")
    tables = [
        table("kept", "", "number", number, unknown),
        table("keyed", "", "unknown", number, unknown),
        table("by_post", "", "number", number, text("example", "", Holds.POST)),
    ]
    assert [(it.name, it.columns) for it in sharing.shareable(tables)] == [("kept", (number,))]


def shown(masked):
    """The words and the pairs."""
    words = masked.sql("SELECT DISTINCT unnest(words) FROM slice_texts").fetchall()
    pairs = masked.sql("SELECT word_a || ' ' || word_b FROM bigram_tables WHERE slice = 'all'").fetchall()
    return [{re.sub(r"-\d+", "", it) for (it,) in found} for found in (words, pairs)]


def by_authors(texts, authors):
    return [
        {"id": number, "time": "2021-03-01T12:00:00Z", "text": text, "author": author}
        for number, (text, author) in enumerate(zip(texts, authors, strict=True))
    ]


def test_a_word_or_a_pair_needs_three_texts_and_three_authors(tmp_path):
    texts = ["red fox ada", "red fox den ada", "fox red owl ada", "owl hen", "hen elk owl", "cub owl hen"]
    authors = ["@Ada@host.test", "bob.host.test", *["Cy Dee"] * 4]
    posts = by_authors([*texts, *["den cub"] * 9], [*authors, *(f"fan{number}" for number in range(9))])
    title = "Bob, cy-dee, @eve, zoe.bsky.social, (555) 201-9988x12 and foxes, 2021-03-01 2021-04-01"
    pairs = {"min_count": 1, "weight": "count"}
    make(write_study(tmp_path, posts, title=title, pairs=pairs), "bigram_tables")
    with masked_copy(load_study(tmp_path)) as (shared, masked):
        assert shown(masked) == [{"red", "fox", "(word)"}, {"(word) fox", "(word) red", "fox red"}]
        names = ", ".join(f"(name-{number})" for number in range(1, 6))
        assert shared.title == f"{names} and foxes, 2021-03-01 2021-04-01"
    with masked_copy(load_study(tmp_path), "ADA", "cy dee") as (_, masked):
        words = {"red", "fox", "ada", "owl", "hen", "(word)"}
        assert shown(masked) == [words, {"ada fox", "ada red", "fox red", "hen owl"}]
    with (
        pytest.raises(UserError, match=r"'Cy Dea'\. Did you mean 'Cy Dee'"),
        masked_copy(load_study(tmp_path), "Cy Dea"),
    ):
        pass


def test_an_authors_name_of_several_words_is_no_pair(tmp_path):
    names = {
        "Zelda Quist": "Zelda Quist's",
        "Roe, Ines M.": "Ines Roe",
        "@IvoMarsh": "Ivo Marsh",
        "Dr. José Pérez Gil": "Jose Perez",
        "山田太郎": "山田太郎",
        "Bill Stone": "Bill Stone",
    }
    texts = [f"a{n} {name} b{n}" for n, name in enumerate([*names.values(), "Mona Lisa"] * 3)]
    texts += [f"{word} c{n}" for word in ("bill", "stone") for n in range(40)]
    # Each part is in enough posts of its own, but still mostly stands beside the other.
    texts += [f"{word} d{n}" for word in ("ivo", "marsh") for n in range(3)]
    authors = [*names, *(f"fan{number}" for number in range(len(texts) - len(names)))]
    make(write_study(tmp_path, by_authors(texts, authors), pairs={"min_count": 3}), "bigram_tables")
    with masked_copy(load_study(tmp_path)) as (_, masked):
        words, pairs = shown(masked)
    assert {word for word in words if not word[-1].isdigit()} == {"bill", "stone", "mona", "lisa", "(word)"}
    assert pairs == {"lisa mona"}


def test_no_phrase_or_form_gives_away_a_name_or_one_authors_wording(tmp_path):
    written = {
        "Jane Doe": ["Jane Doe", "Dr Jane Doe", "#JaneDoe"],
        "Ivo Marsh": ["Senator Ivo Marsh"],
        "sparrows": ["sparrow", "sparrow", "sparrows"],
        "Иван Петров": ["Ивана Петрова", "Ивану Петрову"],
        "Strauß": ["Strauß", "Strauß Hall"],
        "Bill Stone": ["Bill Stone", "stone age", "tax bill"],
        "nobody": ["White House", "doe"],
    }
    joined = ["jane doe", "dr jane doe", "senator ivo", "strauß hall", "bill stone", "stone age", "tax bill"]
    texts = [way for ways in written.values() for way in ways] * 3 + ["bill", "stone"] * 40
    texts = [f"a{n} {text} b{n}" for n, text in enumerate([*texts, "colour", "colour"])]
    # Three words, which are a quotation however few they become.
    texts += [f"{quoter} boss hides cash" for quoter in ("", "wow", "lol", "yikes")]
    authors = [*written, *(f"fan{number}" for number in range(len(texts) - len(written)))]
    posts = by_authors([*texts, *(f"c{n} colours" for n in range(5))], [*authors, *["fan0"] * 5])
    posts = [post | {"language": "ru" if "Иван" in post["text"] else "en"} for post in posts]
    text = {"phrases": [*joined, "white house", "hides cash"], "apart": ["Ивану Петрову", "tea"]}
    make(write_study(tmp_path, posts, text=text, pairs={"min_count": 3}), "bigram_tables")
    counted = set(wordtide.open(tmp_path).word_counts["word"])
    assert counted >= {"dr_jane_doe", "senator_ivo", "sparrow", "strauss", "colours", "hides_cash"}
    with masked_copy(load_study(tmp_path)) as (shared, masked):
        words, pairs = shown(masked)
        phrases = {phrase for (phrase,) in masked.sql("SELECT phrase FROM phrases").fetchall()}
        forms = "SELECT word, form FROM word_forms UNION SELECT word, written FROM lexicon"
        assert masked.sql(forms).fetchall() == [(None, None)]
    harmless = {"white_house", "stone_age", "tax_bill"}
    assert {word for word in words if not word[-1].isdigit()} == {*harmless, "bill", "stone", "(word)"}
    assert {phrase for phrase in phrases if not phrase.startswith("(word-")} == harmless
    assert pairs == set()
    entries = {*shared.settings.text.phrases, *shared.settings.text.apart}
    named = {entry for entry in entries if not re.fullmatch(r"\(name-\d+\)", entry)}
    assert named == {"white house", "stone age", "tax bill", "tea"}
    assert {"word_forms", "lexicon"}.isdisjoint(table.name for table in sharing.shareable(TABLES.values()))


def test_a_classifiers_features_and_a_words_associates_follow_the_same_rules(tmp_path):
    texts = [f"a{n} the bill stone b{n}" for n in range(3)] + [f"{it} my boss hides cash" for it in "xyz"]
    texts += [f"{word} c{n}" for word in ("bill", "stone", "boss", "hides") for n in range(40)]
    authors = ["Bill Stone", *(f"fan{number}" for number in range(1, len(texts)))]
    make(write_study(tmp_path, by_authors(texts, authors)), "bigram_tables")
    planted = {
        "barrier_weights": [
            {"kind": "word", "feature": it} for it in ("boss", "the bill", "bill stone", "boss hides")
        ],
        "term_associations": [{"keyword": "bill", "word": it} for it in ("stone", "boss")],
    }
    with masked_copy(load_study(tmp_path), **planted) as (_, masked):
        assert masked.sql("SELECT feature FROM barrier_weights ORDER BY 1").fetchall() == [
            ("boss",),
            ("the bill",),
        ]
        assert masked.sql("SELECT word FROM term_associations").fetchall() == [("boss",)]


def test_a_result_that_was_frozen_when_handles_were_words_shares_none(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(contacts, "with_usual_spellings", lambda texts, _: texts)
        texts = [f"thanks a{n} u/some_name" for n in range(3)]
        texts += [f"b{n} Straße c{n} tax cuts d{n} @ayse'nin" for n in range(3)]
        make(
            write_study(tmp_path, texts, text={"tokenizer": "plain", "phrases": ["tax cuts"]}),
            "bigram_tables",
        )
    assert {"some_name", "nin"} <= set(wordtide.open(tmp_path).word_counts["word"])
    study = load_study(tmp_path)
    (tmp_path / FROZEN_FILE).touch()
    with masked_copy(study) as (_, masked):
        assert shown(masked)[0] == {"thanks", "straße", "tax_cuts", "(word)"}


def rebuilt(folder, start):
    """The longest wording that a reader can chain from one word, through the ordered pairs of every table."""
    follows = defaultdict(set)
    for path in (folder / "tables").glob("*.csv"):
        table = pl.read_csv(path, infer_schema=False)
        features = table["feature"].str.split(" ") if "feature" in table else []
        pairs = table.select("word_a", "word_b").rows() if "word_a" in table else []
        for first, second in [*pairs, *(it for it in features if len(it) == 2)]:
            follows[first].add(second)
    wording = [start]
    while onward := follows[wording[-1]] - set(wording):
        wording.append(min(onward))
    return " ".join(wording)


@pytest.mark.slow
@pytest.mark.parametrize("has_authors", [True, False])
def test_a_quoted_post_cannot_be_rebuilt(tmp_path, has_authors):
    secrets = [
        "boss hides cash",
        "sister sold grandpa medals online",
        "nurse skipped night rounds twice blamed intern",
    ]
    common = "rain floods road"
    # Each word is common, though always alone, so that only the pairs could tell.
    texts = [f"x{n} {word}" for secret in secrets for word in secret.split() for n in range(10, 14)]
    texts += [f"{quoter} {secret}" for secret in secrets for quoter in ("", "wow:", "lol", "yikes")]
    texts += [f"y{n} {common} z{n}" for n in range(4)]
    authors = [f"fan{number}" if has_authors else None for number in range(len(texts))]
    # The order is given away, and templates are not looked for: the best case for a reader.
    settings = {"pairs": {"ordered": True, "radius": 1, "min_count": 3}, "templates": {"once": False}}
    make(write_study(tmp_path, by_authors(texts, authors), **settings))
    command("export", tmp_path, "--only", "csv")
    command("export", tmp_path, "--only", "csv", "--only", "report", "--share")
    for secret in secrets:
        first = secret.split()[0]
        assert rebuilt(tmp_path / "exports", first) == secret
        assert [rebuilt(tmp_path / "exports" / "share", word) for word in secret.split()] == secret.split()
    assert rebuilt(tmp_path / "exports" / "share", "rain") == common


@pytest.fixture(scope="module", params=["careful", "paper"])
def study(request, tmp_path_factory):
    folder = write_hostile_study(tmp_path_factory.mktemp("hostile"), preset=request.param)
    make(folder)
    return folder


@pytest.mark.slow
def test_no_byte_of_a_shared_folder_names_a_post_or_a_person(study):
    command("export", study, "--only", "tables")
    planted = set().union(*canaries(study / "exports").values())
    assert planted >= {
        f"zq{it}" for it in ("page", "flood", "author", "secret", "id", "url", "file", "paper", "reject")
    }
    command("export", study, "--share")
    shared = study / "exports" / "share"
    assert canaries(shared) == {}
    assert {path.suffix[1:] for path in shared.rglob("*.*")} >= {
        "html",
        "txt",
        "csv",
        "parquet",
        "xlsx",
        "gexf",
        "graphml",
        "net",
        "clu",
        "nwk",
        "svg",
        "pdf",
        "png",
        "vec",
    }
    for path in shared.rglob("*"):
        assert re.fullmatch(r"[\w.+-]+", path.name)
        if path.suffix in (".svg", ".gexf", ".graphml"):
            assert not ElementTree.parse(path).findall(".//{*}img")
    pictures = {path.stem for path in shared.glob("figures/*.svg")}
    assert {path.stem for path in shared.glob("figures/*.csv")} == pictures
    [tree] = shared.glob("figures/*-themes-of-all.svg")
    assert "Themes of (name-" in tree.read_text("utf-8")
    assert (study / "exports" / "tables" / "raw_posts.csv").exists()
    assert not (shared / "tables" / "raw_posts.csv").exists()
    assert pl.read_parquet(shared / "tables" / "timeline.parquet").equals(wordtide.open(study).timeline)


@pytest.mark.slow
def test_the_shared_report_has_the_same_findings(study):
    command("export", study, "--share", "--only", "report")
    plain = render_report(load_study(study), wordtide.open(study).connect(), sharing=True)

    def figures(page):
        opening = re.sub(r"<[^>]*>", " ", page.partition('class="findings')[2].partition("<nav")[0])
        opening = re.sub(r"Read the posts:.*?Details", "", opening, flags=re.DOTALL)
        return re.findall(r"(?<=\s)\d[\d,.]*%?(?=\s)", opening)

    assert figures((study / "exports" / "share" / "report.html").read_text("utf-8")) == figures(plain) != []


@pytest.mark.slow
def test_a_frozen_result_is_shared_though_the_study_has_moved_on(study, tmp_path):
    folder = shutil.copytree(study, tmp_path / study.name, ignore=shutil.ignore_patterns("exports"))
    command("freeze", folder, "v1")
    (folder / "study.toml").write_text("broken")
    command(
        "export",
        folder,
        "--frozen",
        "v1",
        "--share",
        "--only",
        "csv",
        "--only",
        "report",
        "--keep",
        COMMUNITIES[0],
    )
    found = canaries(folder / "exports" / "share-frozen-v1")
    assert set().union(*found.values()) == {"zqpage"}
    assert "tables/community_ranking.csv" in found


@pytest.mark.slow
def test_commands_print_no_control_character(tmp_path):
    study = write_hostile_study(tmp_path)
    printed = [
        command("run", study),
        command("status", study),
        command("export", study, "--share", "--only", "trees"),
        command("sql", study, "FROM import_rejects"),
        command("sql", study, "FROM slices", "--format", "json"),
        command("sql", study, "SELECT author::INTEGER FROM raw_posts WHERE author LIKE '=%'", code=2),
        command("forget", study, "--post", "zqid\x1b[2J", code=2),
    ]
    output = "".join(result.output for result in printed)
    assert not CONTROLS.search(output)
    assert r"zqreject\x1b[31m" in output
