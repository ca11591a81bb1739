"""A value can name a person, so `export --share` and `forget` cover every place that it reaches."""

import hashlib
import random
import shutil
import tomllib
from datetime import date, timedelta
from functools import partial

import pytest
from helpers.studies import FEW_RESAMPLES, command, holders, make, write_posts, write_settings

import wordtide
from wordtide.core.forgotten import EVERY_SOURCE, Forgotten
from wordtide.resources.erasing import erase_from_frozen, erase_from_study
from wordtide.resources.forget_targets import Targets, find_targets
from wordtide.resources.forgotten_rows import Sieve
from wordtide.resources.warehouse import Warehouse

pytestmark = pytest.mark.slow

WORDS = ["river", "flood", "water", "rain", "boats", "levee", "mud", "rescue", "storm", "masks"]
AUTHORS = [f"writer{letter}" for letter in "abcdefghijk"] + ["quuxperson"]
SETTINGS = {
    "sources": {"posts": {"paths": ["in/{town}/*.csv"], "variables": {"nick": "nickname"}}},
    "variables": {
        "camp": {"path": "in/people.csv", "key": "author"},
        "name": {"path": "in/people.csv", "key": "author"},
    },
    "measures": {"masks": {"query": "masks"}},
    "shares": {"by": ["camp", "name", "nick", "town"], "every": "month"},
    "slices": {"one": {"where": {"nick": "SECRETNICK0", "camp": ["left", ""]}}},
    "leads": {"by": "name", "groups": ["Secret Name 0", "Secret Name 1"], "reframings": 0},
    **FEW_RESAMPLES,
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("private") / "study", random.Random(1)
    nicks = {author: f"secretnick{number}" for number, author in enumerate(AUTHORS)} | {
        AUTHORS[-1]: "quuxnick"
    }
    for town, authors in {"secretville": AUTHORS[::2], "secretburg": AUTHORS[1::2]}.items():
        posts = [
            {
                "id": f"{author}-{day}",
                "time": f"{date(2021, 3, 1) + timedelta(day)}T12:00:07Z",
                # Others speak of the first by the nickname.
                "text": " ".join(rng.sample([*WORDS, "secretnick0"], 4)),
                "author": author,
                "nickname": nicks[author],
            }
            for author in authors
            for day in range(6)
            if day < 2 or rng.random() < 0.7
        ]
        write_posts(folder / "in" / town / "posts.csv", posts)
    rows = [
        f"@{author},{['left', 'right'][at % 2]},Secret Name {at}" for at, author in enumerate(AUTHORS[:-1])
    ]
    rows += [
        "@QuuxPerson,right,Quux Realname",
        "quuxperson,right,Quux Realname",
        "@secretabsent,left,Secret Nobody",
    ]
    (folder / "in" / "people.csv").write_text("\n".join(["handle,camp,name", *rows]))
    write_settings(folder, **SETTINGS)
    make(folder)
    command("freeze", folder, "first")
    return folder


def test_a_shared_folder_shows_only_broad_classes_and_what_is_kept(made):
    assert "secretabsent" in (made / "report.html").read_text(encoding="utf-8")
    command("export", made, "--share", "--keep", "secretburg", "--only", "csv", "--only", "report")
    shared = made / "exports" / "share"
    for secret in (
        "secretnick",
        "secret name",
        "secretville",
        "secretabsent",
        "people.csv",
        "quux",
        "nickname",
    ):
        assert holders(shared, secret) == [], secret
    shares = next(shared.rglob("measure_shares.csv")).read_text(encoding="utf-8")
    assert all(
        f",{group}," in shares
        for group in ("camp,left", "town,secretburg", "town,(town-1)", "nick,(nick-12)")
    )
    assert "name = (name-" in next(shared.rglob("daily_series.csv")).read_text(encoding="utf-8")


def test_forget_takes_a_persons_values_and_keys_from_the_study_and_its_frozen_results(made, tmp_path):
    folder = shutil.copytree(made, tmp_path / "study", ignore=shutil.ignore_patterns("exports"))
    frozen = folder / "frozen" / "first"
    assert {"Quux Realname", "quuxnick"} <= set(wordtide.open(frozen).measure_shares["value"])
    # `forget` would draw both reports anew from the tables, which takes seconds.
    for report in folder.rglob("report.html"):
        report.unlink()
    find_targets(folder, Targets((), ("quuxperson",), (), (), None)).forgotten.save(folder)
    for warehouse, erase in {
        Warehouse(folder): erase_from_study,
        Warehouse(frozen): partial(erase_from_frozen, before_change=lambda: None),
    }.items():
        with warehouse.writing():
            erase(warehouse, Sieve(folder))
    make(folder, "variable_values")
    assert [path for path in holders(folder, "quux") if not path.startswith("in/")] == []
    assert {"Secret Name 3", "secretnick3", "right"} <= set(wordtide.open(frozen).measure_shares["value"])


def test_forget_takes_the_key_of_an_author_whose_posts_came_after_the_freeze(made, tmp_path):
    frozen = shutil.copytree(made / "frozen" / "first", tmp_path / "first")
    (frozen / "report.html").unlink()
    forgotten = Forgotten().salted()
    forgotten.adding({forgotten.author_mark(EVERY_SOURCE, "SecretAbsent")}).save(tmp_path)
    assert holders(frozen, "secretabsent")
    with (warehouse := Warehouse(frozen)).writing():
        assert erase_from_frozen(warehouse, Sieve(tmp_path), lambda: None)
    assert holders(frozen, "secretabsent") == []


def test_a_frozen_result_and_the_methods_record_the_joined_table(made):
    digest = hashlib.sha256((made / "in" / "people.csv").read_bytes()).hexdigest()
    record = tomllib.loads((made / "frozen" / "first" / "frozen.toml").read_text(encoding="utf-8"))
    assert {"variable": "camp", "file": "in/people.csv", "sha256": digest} in record["variable_files"]
    assert f"joined on author (14 rows; SHA-256 {digest[:12]}" in (made / "report.html").read_text(
        encoding="utf-8"
    )
