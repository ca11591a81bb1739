"""Writing small studies, and running them."""

import csv
import hashlib
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import polars as pl
import pytest
import tomlkit
from click.testing import CliRunner

import wordtide
from wordtide.assets.refresh import refresh, stale_steps
from wordtide.cli import main
from wordtide.resources.build import Request
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study

REPO = Path(__file__).parents[2]
CORPORA = REPO.parent / "shared" / "corpora"
needs_corpora = pytest.mark.skipif(not CORPORA.is_dir(), reason="the real corpora in ../shared are absent")
WORDTIDE = [sys.executable, "-m", "wordtide"]
# The least resampling that the settings allow, for a test that reads no stability and no support of a branch.
FEW_RESAMPLES = {"cascade": {"resamples": 1}, "themes": {"splits": 3}}


def neural(test):
    lacking = pytest.mark.skipif(
        not find_spec("transformers"), reason="`make test-neural` installs the extra"
    )
    return pytest.mark.neural(lacking(test))


def write_posts(path, posts):
    """Posts are dicts, or texts that get an id and a time."""
    rows = [
        post if isinstance(post, dict) else {"id": number, "time": "2021-03-01T12:00:00Z", "text": post}
        for number, post in enumerate(posts)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    # A file that was written this instant would be watched for a moment.
    written = path.stat().st_mtime - 60
    os.utime(path, (written, written))


def write_settings(folder, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"sources": {"posts": {"paths": ["*.csv"]}}} | settings
    (folder / "study.toml").write_text(tomlkit.dumps(settings), encoding="utf-8")


def write_study(folder, posts, **settings):
    write_posts(folder / "posts.csv", posts)
    write_settings(folder, **settings)
    return folder


def make(folder, *only, accept_loss=False):
    """Run the steps without Dagster, which is quicker. Returns the parts that each step made anew."""
    study = load_study(folder)
    warehouse = Warehouse(study.folder)
    with warehouse.writing(), warehouse.batch():
        request = Request(accept_loss=accept_loss)
        outcomes = {step.name: refresh(step, study, request).rebuilt for step in stale_steps(study, only)}
    return {name: rebuilt for name, rebuilt in outcomes.items() if rebuilt is not None}


def results_of(folder, posts, *only, **settings):
    make(write_study(folder, posts, **settings), *only)
    return wordtide.open(folder)


def rows(results, query):
    return results.sql(query).rows()


def every_frame(folder, without=()):
    """Over one connection, as opening one takes longer than reading a small table."""
    results = wordtide.open(folder)
    with results.connect() as connection:
        # A query gives the imported rows in the order in which their files came.
        return {
            name: results.table(name) if name == "imported_rows" else connection.table(name).pl()
            for name in results.tables
            if name not in without
        }


def every_table(folder, without=()):
    return {name: frame.rows() for name, frame in every_frame(folder, without).items()}


def table_digests(folder, columns=None):
    """Each table's columns, rows and a digest of its values that no library's version changes."""
    frames = every_frame(folder)
    columns = columns or {name: frame.columns for name, frame in frames.items()}
    digests = {}
    for name, names in columns.items():
        lines = sorted(json.dumps(row, default=str) for row in frames[name].select(names).rows())
        digest = hashlib.sha256("".join(lines).encode()).hexdigest()
        digests[name] = {"columns": names, "rows": len(lines), "digest": digest}
    return digests


def holders(folder, text):
    """The files that hold a text once they are decoded, other than the user's own under in/."""
    found = []
    for path in folder.rglob("*"):
        if path.is_file() and path.parent.name != "in":
            content = (
                repr(pl.read_parquet(path, glob=False).rows()).encode()
                if path.suffix == ".parquet" and path.read_bytes()[4:].endswith(b"PAR1")
                else path.read_bytes()
            )
            found += [path.relative_to(folder).as_posix()] * (text.lower().encode() in content.lower())
    return found


def command(*arguments, code=0):
    """Run a command in this process."""
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def process(*arguments, code=0, **environment):
    """Run a command as a user does."""
    done = subprocess.run(
        [*WORDTIDE, *map(str, arguments)],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    assert done.returncode == code, done.stderr
    return done
