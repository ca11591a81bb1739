"""A selection's whole posts, a page at a time."""

from typing import Literal

import numpy as np
from pydantic import Field

from wordtide.analysis.shares.clusters import NONE
from wordtide.core.variable_names import BUILT_IN_VARIABLES
from wordtide.display.reading import Reader
from wordtide.explorer.declaring import answer
from wordtide.explorer.reading.asking import MOST_ROWS, Paged
from wordtide.explorer.reading.index import index_of, random_order, variables_of
from wordtide.explorer.reading.lines import page_of, search_of
from wordtide.explorer.reading.quoting import quoted
from wordtide.explorer.reading.selecting import named, rows_of
from wordtide.explorer.snapshot import Snapshot


class PostsAsked(Paged):
    order: Literal["time", "latest", "random"] = "random"
    limit: int = Field(20, ge=1, le=MOST_ROWS)


@answer
def posts(snapshot: Snapshot, asked: PostsAsked) -> object:
    selection = named(snapshot, asked.selection)
    rows = np.flatnonzero(rows_of(snapshot, selection))
    keys = (random_order(snapshot) if asked.order == "random" else index_of(snapshot).turn)[rows]
    page = rows[page_of(-keys if asked.order == "latest" else keys, asked.offset, asked.limit)]
    written = quoted(snapshot, page, search_of(snapshot, selection))
    variables = [
        variable for name, variable in variables_of(snapshot).items() if name not in BUILT_IN_VARIABLES
    ]
    with snapshot.cursor() as connection:
        forgetting = Reader(snapshot.study, connection).forgetting
    return {
        "selection": selection.as_options,
        "posts": len(rows),
        "offset": asked.offset,
        "order": asked.order,
        "rows": [
            written[row].as_json
            | {
                "variables": {
                    one.name: one.values[one.code[row]] for one in variables if one.code[row] != NONE
                }
            }
            for row in page.tolist()
        ],
        "notes": [forgetting] if forgetting else [],
    }
