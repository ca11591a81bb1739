"""What the explorer's controls for themes write into study.toml."""

import shutil
import tomllib

import pytest
from helpers.planted_themes import theme_words, themed_texts
from helpers.studies import make, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.display.selection import Selection
from wordtide.explorer.answers.themes import Cut, Entry, Naming, drop_theme_entry, keep_cut, name_theme
from wordtide.explorer.editing import Edit
from wordtide.explorer.keepable import as_measure
from wordtide.explorer.snapshot import Snapshot
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study

WORDS = theme_words(3, size=5)
BY_HAND = f"""
# Named on Monday.
[[themes.named]]
name = "Rain"  # Ask Ada.
terms = {WORDS[0]}

[[themes.named]]
name = "Lost"
terms = ["unheard"]

[measures.wet]
theme = "Rain"

[measures.dry]
theme = "{WORDS[2][0]}"
"""


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    posts = [" ".join(words) for _, words in themed_texts(1, WORDS, [4, 3, 2], 200, stray=0)]
    folder = write_study(tmp_path_factory.mktemp("naming"), posts, themes={"splits": 3})
    with (folder / "study.toml").open("a", encoding="utf-8") as settings:
        settings.write(BY_HAND)
    make(folder, "themes")
    return Snapshot(load_study(folder), Warehouse(folder).catalog())


class Saving:
    """Changes a copy of study.toml, while the page goes on showing the first results."""

    def __init__(self, snapshot, folder):
        self.snapshot, self.path = snapshot, folder / "study.toml"
        shutil.copy(snapshot.study.folder / "study.toml", self.path)
        numbers = dict(wordtide.open(snapshot.study.folder).themes["word", "theme"].rows())
        self.numbers = [numbers[words[0]] for words in WORDS]

    def __call__(self, change, asked):
        edit = Edit(self.path.parent)
        told = change(self.snapshot, asked, edit)
        edit.commit()
        return told

    @property
    def written(self):
        return tomllib.loads(self.path.read_text(encoding="utf-8"))

    @property
    def named(self):
        """Each entry's name, and which of the planted themes it lists."""
        planted = {word: place for place, words in enumerate(WORDS) for word in words}
        return [
            (
                one.get("name"),
                {planted.get(word) for terms in (one["terms"], *one.get("merge", [])) for word in terms},
            )
            for one in self.written["themes"].get("named", [])
        ]


@pytest.fixture
def save(shown, tmp_path):
    return Saving(shown, tmp_path)


def test_changes_build_on_each_other_and_undoing_them_restores_the_file(save):
    before, (_, second, third) = save.path.read_bytes(), save.numbers
    assert save(name_theme, Naming(theme=second, merge=[third])).endswith(" are merged.")
    save(name_theme, Naming(theme=third, name=' "Sun"  & wind '))
    assert save.named == [("Rain", {0}), ("Lost", {None}), ('"Sun" & wind', {1, 2})]
    assert save(name_theme, Naming(theme=second, merge=[])).endswith(" are apart again.")
    assert save.named[2] == ('"Sun" & wind', {1})
    save(name_theme, Naming(theme=second, name=""))
    # The blank line that stood above the new entry may stay.
    assert save.path.read_bytes().rstrip() == before.rstrip()


def test_a_new_name_keeps_the_comments_and_the_measure(save):
    save(name_theme, Naming(theme=save.numbers[0], name="Storm", merge=[save.numbers[2]]))
    assert save.named[0] == ("Storm", {0, 2})
    assert save.written["measures"]["wet"] == {"theme": "Storm"}
    assert all(
        comment in save.path.read_text(encoding="utf-8") for comment in ("# Named on Monday.", "# Ask Ada.")
    )


def test_a_lost_name_is_given_to_a_theme_or_taken_out(save, tmp_path):
    assert save(drop_theme_entry, Entry(slice="all", place=2)) == "The name “Lost” is taken out."
    assert save.named == [("Rain", {0})]
    with pytest.raises(UserError, match="no longer has that entry"):
        save(drop_theme_entry, Entry(slice="all", place=2))
    anew = Saving(save.snapshot, tmp_path)
    anew(name_theme, Naming(theme=save.numbers[1], name="Lost"))
    assert anew.named == [("Rain", {0}), ("Lost", {1})]


def test_a_cut_is_kept_for_its_slice_alone(save):
    assert save(keep_cut, Cut(k=5)) == "The tree is cut into 5 themes."
    assert (save.written["themes"]["cut"], "k" in save.written["themes"]) == ({"all": 5}, False)


def test_a_theme_is_kept_by_its_name_or_by_a_word_that_is_no_name(shown):
    with shown.cursor() as connection:
        numbers = dict(connection.sql("SELECT word, theme FROM themes WHERE slice = 'all'").fetchall())

        def kept(words):
            return as_measure(
                shown.study, connection, Selection("theme", "all", (), numbers[words[0]])
            ).table["theme"]

        assert kept(WORDS[0]) == "Rain"
        first = kept(WORDS[1])
        connection.execute(
            "CREATE TEMP TABLE theme_shares AS SELECT * REPLACE (replace(theme_name, 'Rain', $1) AS theme_name) "
            "FROM theme_shares",
            [first.title()],
        )
        assert {first, kept(WORDS[1])} <= set(WORDS[1])
        assert kept(WORDS[1]) != first


def test_what_cannot_be_saved_leaves_the_file_alone(save):
    before, (first, second, _) = save.path.read_bytes(), save.numbers
    for change, asked, message in [
        (name_theme, Naming(theme=9, name="Nine"), "has no theme 9"),
        (name_theme, Naming(theme=second, name="12"), "taken for a theme's number"),
        (name_theme, Naming(theme=second, name="rain"), f"Theme {first} is named “Rain”"),
        (name_theme, Naming(theme=first, name=""), "The measure wet is the theme “Rain”"),
        (name_theme, Naming(theme=second, name="Both", merge=[first]), "The measure wet is the theme “Rain”"),
        (
            name_theme,
            Naming(theme=second, name=WORDS[2][0].title()),
            "The measure dry is the theme that holds",
        ),
        (keep_cut, Cut(k=900), "no more themes than that"),
        (keep_cut, Cut(slice="nowhere", k=2), "has no tree"),
    ]:
        with pytest.raises(UserError, match=message):
            save(change, asked)
    assert save.path.read_bytes() == before
