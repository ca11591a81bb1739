"""The shapes of posts' ids, as patterns that Python, Polars and DuckDB all read alike."""

# Made by Wordtide from a post's content, with its occurrence among identical rows.
MADE = r"[0-9a-f]{16}-[0-9]+"
# A spreadsheet keeps 15 digits of a number.
ROUNDED = r"[0-9]{15}0+"
# What several posts may carry: a row's number, a name such as `doc_17`, or a rounded id.
WEAK = rf".{{1,7}}|[A-Za-z_ -]{{1,12}}[0-9]{{1,7}}|{ROUNDED}"
# Added to an id that several posts do carry.
SUFFIX = r"~[0-9a-f]{12}$"

SHAPES = {"made_id": MADE, "rounded_id": ROUNDED, "weak_id": WEAK, "id_suffix": SUFFIX}
