import os
import random
import shutil
import sys
from string import ascii_lowercase

import pytest
from helpers import planted_senses as planted
from helpers.studies import FEW_RESAMPLES, every_table, make, neural, rows, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.resources.neural import load_model, model_identity

# The smallest masked language model that serves. MiniLM is tuned for whole sentences, and blurs senses.
MODEL = "distilbert/distilbert-base-uncased"
POSTS = [
    {"id": text, "time": f"{year}-03-01T12:00:00Z", "text": text, "language": "en"}
    for year, texts in ((2019, planted.BEFORE), (2020, planted.AFTER))
    for text in texts
]


def study(folder, posts=POSTS, meaning=None, **senses):
    return write_study(
        folder,
        posts,
        slices={"before": {"to": "2019-12-31"}, "after": {"from": "2020-01-01"}},
        comparisons={"years": {"a": "before", "b": "after", "meaning": True}},
        meaning=meaning or {"words": ["bank", "Apple", "doctor", "kayak", "absent"]},
        senses={"enabled": True, "model": MODEL} | senses,
        **FEW_RESAMPLES,
    )


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = study(tmp_path_factory.mktemp("senses"))
    make(folder)
    return folder


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    """The folder of a model with random weights, whose tokenizer knows only letters."""
    import transformers

    folder = tmp_path_factory.mktemp("model")
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *ascii_lowercase,
        *(f"##{a}" for a in ascii_lowercase),
    ]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.DistilBertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = transformers.DistilBertConfig(vocab_size=len(pieces), dim=8, hidden_dim=8, n_heads=1, n_layers=1)
    transformers.DistilBertModel(config).save_pretrained(folder)
    assert load_model(str(folder), folder, "key").model.config.dim == 8
    return folder


@pytest.mark.slow
def test_the_extra_is_needed_only_when_the_study_asks(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert make(study(tmp_path, enabled=False), "sense_changes")["sense_changes"] == []
    with pytest.raises(UserError, match="needs the extra `neural`"):
        make(study(tmp_path), "sense_changes")


@pytest.mark.parametrize("path", ["./model", "~/no/model", "my models/bert", "a/b/c"])
def test_a_mistyped_folder_is_not_taken_for_a_hubs_name(tmp_path, path):
    with pytest.raises(UserError, match="is no model's folder"):
        load_model(path, tmp_path, "senses.model")


def test_a_changed_folder_is_another_model(tmp_path):
    (tmp_path / "model").mkdir()
    before = model_identity("model", tmp_path)
    (tmp_path / "model" / "model.safetensors").write_text("new")
    assert model_identity("model", tmp_path) != before


@neural
def test_planted_senses_get_their_verdicts_shares_and_posts(made):
    results = wordtide.open(made)
    assert rows(results, "SELECT word, verdict, sense FROM sense_changes ORDER BY place") == [
        ("bank", "shifted", 2),
        ("apple", "new name", 2),
        ("doctor", "one sense", None),
        ("kayak", "too rare", None),
        ("absent", "too rare", None),
    ]
    for word, second in {"bank": planted.RIVER, "apple": planted.COMPANY}.items():
        assert set(results.sense_posts.filter(word=word, sense=2)["post_id"]) == set(second)
    river = results.sense_shares.filter(word="bank", sense=2)
    assert dict(river.select("slice", "share").rows()) == {"before": 5 / 25, "after": 15 / 25}
    assert "river" in results.word_senses.filter(word="bank", sense=2)["contexts"].item()
    changes = {row["word"]: row for row in results.sense_changes.to_dicts()}
    assert min(changes["bank"]["change"], changes["apple"]["change"]) > changes["doctor"]["change"]
    assert [changes[word]["change_p"] < 0.05 for word in ("bank", "apple", "doctor")] == [True, True, False]
    assert changes["kayak"]["change"] is changes["absent"]["change"] is None
    page = (made / "report.html").read_text(encoding="utf-8")
    assert "A new name." in page
    assert (
        "Change {change:.2f}, not reliably above the {change_by_chance:.2f}".format(**changes["doctor"])
        in page
    )
    assert "goes from 20% to 60%" in page


@neural
def test_a_refresh_reads_only_the_words_whose_posts_changed_and_equals_a_fresh_run(made, tmp_path):
    """The fresh run reads every word, so a word's rows also do not depend on which others are read."""
    posts = [post | {"text": post["text"].replace("Apple", "apple")} for post in POSTS]
    refreshed = study(shutil.copytree(made, tmp_path / "refreshed"), posts)
    assert make(refreshed, "sense_changes")["sense_changes"] == ["years apple"]
    make(study(tmp_path / "fresh", posts[::-1]), "sense_changes")
    fresh, kept = every_table(tmp_path / "fresh"), every_table(refreshed)
    for name in ("sense_changes", "word_senses", "sense_shares", "sense_posts"):
        assert sorted(fresh[name]) == sorted(kept[name])
    assert wordtide.open(refreshed).sense_changes.filter(word="apple")["verdict"].item() == "new sense"


@pytest.mark.slow
def test_the_sample_is_bounded_and_follows_the_seed(tmp_path):
    from wordtide.dbt_like_sql import render

    make(study(tmp_path), "meaning_texts")
    a, b, again = (
        wordtide.open(tmp_path).sql(render("sense_sample", slice="after", words=["bank"], seed=seed, most=7))
        for seed in (1, 2, 1)
    )
    assert len(a) == len(b) == 7
    assert a.equals(again)
    assert set(a["post_id"]) != set(b["post_id"]) <= {text for text in planted.AFTER if "bank" in text}


@neural
def test_the_most_changed_words_are_read_and_no_word_needs_no_model(tiny_model, tmp_path):
    draw, common = random.Random(1), sorted(set(" ".join(planted.DOCTOR).lower().split()))[:30]
    posts = [post | {"text": " ".join(draw.choices(common, k=12))} for post in POSTS]
    meaning = {"min_words": 100, "min_uses": 10, "dimensions": 8, "rank_by": "distance"}
    make(study(tmp_path, posts, meaning, top=0, model="./absent"), "sense_changes")
    make(study(tmp_path, posts, meaning, top=2, model=str(tiny_model)), "sense_changes")
    results = wordtide.open(tmp_path)
    top = rows(results, "SELECT word FROM meaning_change ORDER BY score DESC LIMIT 2")
    assert rows(results, "SELECT word FROM sense_changes ORDER BY place") == top
    assert len(top) == 2


@neural
@pytest.mark.parametrize("fault", ["pickle", "own code", "no tokenizer", "few weights", "cut short"])
def test_an_unsafe_or_partial_folder_is_refused(tiny_model, tmp_path, fault):
    import torch
    from safetensors.torch import load_file, save_file

    saved = shutil.copytree(tiny_model, tmp_path / "model")
    weights = saved / "model.safetensors"
    tensors = {name: tensor.clone() for name, tensor in load_file(weights).items()}
    if fault == "pickle":
        torch.save(tensors, saved / "pytorch_model.bin")
        weights.unlink()
    elif fault == "own code":
        (saved / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
        (saved / "own.py").write_text(f"open({str(saved / 'ran')!r}, 'w')")
    elif fault == "no tokenizer":
        for path in [*saved.glob("tokenizer*"), *saved.glob("vocab*")]:
            path.unlink()
    elif fault == "few weights":
        save_file(dict(list(tensors.items())[:3]), weights)
    else:
        os.truncate(weights, 1000)
    with pytest.raises(UserError, match="key: the model 'model'"):
        load_model("model", saved.parent, "key")
    assert not (saved / "ran").exists()
