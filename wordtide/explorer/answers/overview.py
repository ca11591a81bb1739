"""What there is to ask about: the study's days, slices, variables and measures, and some words to start with."""

import numpy as np

from wordtide.analysis.shared.arrays import Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.posts import Variable
from wordtide.analysis.slices.members import seed_words
from wordtide.display.reading import Reader
from wordtide.explorer.declaring import Asked, answer
from wordtide.explorer.reading.index import variables_of
from wordtide.explorer.reading.selecting import authors_of, counted_rows, terms_of
from wordtide.explorer.snapshot import Snapshot

_MOST_VALUES, _SUGGESTIONS = 200, 8
_STARTING_WORDS = f"""
    SELECT word FROM (
        SELECT word, 0 AS kind, place, -posts AS size FROM burst_terms WHERE place <= 2 AND q NOT NULL
        UNION ALL SELECT word, 1, 0, -texts FROM frequent_terms WHERE slice = 'all'
    )
    WHERE length(word) > 3 ORDER BY kind, place, size, word LIMIT {2 * _SUGGESTIONS}
"""


@answer
def overview(snapshot: Snapshot, asked: Asked) -> object:
    study, counted = snapshot.study, counted_rows(snapshot)
    with snapshot.cursor() as connection:
        reader = Reader(study, connection)
        slices, words = reader.slices, reader.names(_STARTING_WORDS)
        measures = reader.names("SELECT measure FROM measures WHERE one_in NOT NULL ORDER BY place")
        seeds = reader.names("SELECT DISTINCT seed FROM domain_words ORDER BY seed")
    first, last = slices["all"].first_day, slices["all"].last_day
    terms = filter(
        None, terms_of(snapshot).words(list(dict.fromkeys([*seed_words(study), *words]))[:_SUGGESTIONS])
    )
    return {
        "name": study.title,
        "posts": int(counted.sum()),
        "authors": authors_of(snapshot, counted),
        "first_day": first,
        "last_day": last,
        "timezone": study.settings.timezone,
        "slices": [
            {"name": name, "label": one.label, "kind": one.kind}
            | {"posts": one.posts, "first_day": one.first_day, "last_day": one.last_day}
            for name, one in slices.items()
        ],
        "measures": measures,
        "seeds": seeds,
        "variables": [
            _variable(variable, counted) for variable in variables_of(snapshot).values() if variable.values
        ],
        "suggestions": list(map(str, terms)),
    }


def _variable(variable: Variable, counted: Mask) -> object:
    values = [*variable.values, None]
    posts = np.bincount(variable.code[counted] % len(values), minlength=len(values))
    distinct = int(np.count_nonzero(posts[:NONE]))
    return {
        "name": variable.name,
        "values": [
            {"value": values[code], "posts": int(posts[code])}
            for code in np.argsort(-posts, kind="stable")[:_MOST_VALUES]
            if posts[code]
        ],
        "distinct": distinct,
    }
