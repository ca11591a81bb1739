import json
import sys
import threading
from importlib import metadata
from pathlib import Path

import pytest
from helpers import planted
from helpers.package_copy import edited_package, python
from helpers.studies import every_table, make, write_study

from wordtide import dbt_like_sql
from wordtide.assets import STEPS, step_code
from wordtide.assets.refresh import code_of, refresh, stale_steps, steps_for
from wordtide.core.fingerprint import PACKAGE
from wordtide.demo import write_demo
from wordtide.resources.build import Request
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study

PRINT_CODES = (
    "import json; from wordtide.assets.refresh import STEPS, code_of; "
    "print(json.dumps({name: code_of(step) for name, step in STEPS.items()}))"
)


def from_step_on(*names):
    return {name for name in STEPS if any(step.name in names for step in steps_for([name]))}


@pytest.fixture
def upgrade(monkeypatch):
    caches = (step_code._content, step_code.own_code, code_of)

    def upgrade(library):
        installed = metadata.version
        monkeypatch.setattr(metadata, "version", lambda name: "999" if name == library else installed(name))
        for cached in caches:
            cached.cache_clear()

    yield upgrade
    for cached in caches:
        cached.cache_clear()


@pytest.mark.parametrize(
    ("library", "remade", "standing"),
    [
        ("stopwordsiso", ["tokens", "slice_texts", "word_vectors"], ["imported_rows", "raw_posts"]),
        ("icu4py", ["tokens", "slice_texts", "word_vectors"], []),
        ("gensim", ["word_vectors", "meaning_change"], ["tokens", "meaning_texts", "community_levels"]),
        ("leidenalg", ["community_levels", "delta_communities"], ["tokens", "bigram_tables", "word_vectors"]),
        ("matplotlib", ["report"], [name for name in STEPS if name != "report"]),
        ("dagster", [], list(STEPS)),
    ],
)
def test_a_new_library_remakes_the_steps_that_it_shapes(upgrade, library, remade, standing):
    before = {name: code_of(step) for name, step in STEPS.items()}
    upgrade(library)
    changed = {name for name, step in STEPS.items() if code_of(step) != before[name]}
    assert changed >= set(remade)
    assert changed.isdisjoint(standing)


def test_every_library_is_known_by_its_package():
    pieces = set().union(*map(step_code.pieces_of, STEPS.values()))
    of_the_extra = {"huggingface_hub", "torch", "transformers"}
    libraries = {piece.name for piece in pieces if piece.kind == "library"} - of_the_extra
    assert {"icu4py", "scikit-learn", "duckdb"} <= libraries
    assert [name for name in libraries if not step_code._version(name)] == []


@pytest.mark.parametrize("file", ["english_stop_words.txt", "function_words.txt"])
def test_the_stop_lists_are_part_of_the_code_of_tokens(file):
    assert step_code.Piece("file", f"ingest/words/{file}") in step_code.pieces_of(STEPS["tokens"])


def test_new_stop_lists_remake_the_old_days_and_their_slices(tmp_path, upgrade):
    folder = write_study(tmp_path, planted.corpus(2, days=3))
    first = make(folder, "word_counts")
    upgrade("stopwordsiso")
    again = make(folder, "word_counts")
    assert "imported_rows" not in again
    assert len(first["tokens"]) > 1
    assert all(again[name] == first[name] for name in ("tokens", "slice_texts", "word_counts"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "first_steps"),
    [
        ("report/templates/report.css", "{", ["report"]),
        ("analysis/cascade/report/section.html", "<h3>", ["report"]),
        ("analysis/themes/report/dendrogram.js", "const ", ["report"]),
        ("analysis/cascade/subthemes.py", "import ", ["community_levels", "sensitivity"]),
        ("assets/meaning.py", "def word_courses(", ["word_courses"]),
        ("dbt_like_sql/intermediate/post_scores.sql", "SELECT", ["domain_posts"]),
        ("dbt_like_sql/macros/has_clock.sql", "--", ["imported_rows"]),
        ("analysis/classifiers/settings.py", "    models: ", ["report"]),
        ("analysis/meaning/settings.py", "MOST_USES =", ["meaning_change", "word_courses"]),
        ("ingest/tables.py", "flatten(texts)", ["tokens"]),
        ("core/team_settings.py", "(Section):", []),
        ("cli/run.py", "import ", []),
    ],
)
def test_an_edit_remakes_its_own_steps_and_those_that_follow(tmp_path, file, old, first_steps):
    codes = json.loads(python(edited_package(tmp_path, file, old, old + " "), "-c", PRINT_CODES).stdout)
    assert {name for name, step in STEPS.items() if code_of(step) != codes[name]} == from_step_on(
        *first_steps
    )


@pytest.mark.slow
def test_a_study_after_an_upgrade_equals_a_fresh_one(tmp_path):
    posts, settings = planted.corpus(6, days=40), {"seeds": ["lab"], "cascade": {"resamples": 2}}
    old, fresh = (write_study(tmp_path / name, posts, **settings) for name in ("old", "fresh"))
    make(old, "domain_words")
    before = every_table(old)
    [common] = max(before["word_counts"], key=lambda row: (row[1] != "lab", row[2]))[1:2]
    newer = edited_package(
        tmp_path / "newer", "ingest/words/english_stop_words.txt", " the ", f" the {common} "
    )
    told, _ = (
        python(newer, "-m", "wordtide", "run", folder, "--only", "domain_words").stderr
        for folder in (old, fresh)
    )
    assert "tokens" in told
    assert "imported_rows" not in told
    assert every_table(old) == every_table(fresh)
    assert every_table(old)["bigram_tables"] != before["bigram_tables"]


@pytest.mark.slow
def test_a_step_runs_no_code_that_its_fingerprint_lacks(tmp_path, monkeypatch):
    """The fingerprint is read from the source. Here the demo runs, and Python tells what it calls."""
    write_demo(tmp_path)
    study, ran, render_with = load_study(tmp_path), set(), dbt_like_sql.render_with

    def note_call(frame, event, argument):
        code = frame.f_code
        if code.co_filename.startswith(str(PACKAGE)) and code.co_name.isidentifier() and code.co_flags & 1:
            ran.add((code.co_filename, code.co_qualname.partition(".")[0]))

    def note_model(model, variables):
        ran.add(("model", model))
        return render_with(model, variables)

    monkeypatch.setattr(dbt_like_sql, "render_with", note_model)
    missing, tracer = {}, sys.gettrace()
    with Warehouse(tmp_path).writing():
        for step in stale_steps(study):
            ran.clear()
            original = step.build

            def traced(build, original=original):
                threading.settrace(note_call)
                sys.settrace(note_call)
                try:
                    original(build)
                finally:
                    sys.settrace(tracer)
                    threading.settrace(tracer)

            covered = step_code.pieces_of(step)
            object.__setattr__(step, "build", traced)
            try:
                refresh(step, study, Request())
            finally:
                object.__setattr__(step, "build", original)
            assert ran, step.name
            missing[step.name] = {piece_of(*call) for call in ran} - covered
    assert {name: pieces for name, pieces in missing.items() if pieces} == {}


def piece_of(file, name):
    if file == "model":
        return "model", name
    path = Path(file).relative_to(PACKAGE)
    module = ".".join(["wordtide", *path.with_suffix("").parts])
    is_shared = path.parts[0] == "assets" or path.stem.endswith("settings")
    return ("definition", f"{module}.{name}") if is_shared else ("file", path.as_posix())
