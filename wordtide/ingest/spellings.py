"""The names under which columns usually come. In each list, an earlier name wins over a later one."""

import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache

from wordtide.core.settings import Columns

_OUTLETS = "publisher outlet media_name source_name source_title publication newspaper"

USUAL_NAMES = {
    # Beside an `id`, a `post_id` is more often the post that a comment answers.
    "id": "id_str tweet_id status_id comment_id stories_id id post_id message_id article_id doc_id guid uuid",
    "time": """created_at created_utc post_created tweet_created_at posted_at published_at created_time
        creation_time create_time publish_date published_date publication_date date_published pub_date
        publish_time published date_time timestamp timestamp_utc timestamp_ms created date_created
        created_date creation_date post_created_date post_date date_posted posted tweet_date date_utc date
        created_at_utc date_time_utc post_time time_utc time day datum fecha""",
    "author": """author author_username author_name user_screen_name screen_name username user_handle
        author_handle handle user_username author_display_name user from_user from_user_name byline
        account author_id user_id page_name""",
    "community": f"""community subreddit subreddit_name party page_name group_name channel channel_name
        channel_title forum board {_OUTLETS}""",
    "language": "language lang language_code tweet_language",
    "url": "permalink post_url tweet_url status_url article_url url",
    "event": "event event_id event_uri story",
    "publisher": _OUTLETS,
    "domain": "domain hostname",
    "category": "category",
    "concepts": "concepts",
}
CLOCK_NAMES = (
    "time post_created_time created_time post_time time_posted time_utc hour uhrzeit zeit hora heure"
)
REPOST_NAMES = "is_repost is_retweet"
ZONE_NAMES = "timezone tz timezone_name tz_name zone zeitzone zona_horaria fuseau_horaire"
COMMENT_BODIES = "comment_text comment_body comment_content"
TITLES = "title headline"
_BODIES = """full_text text tweet_text post_text comment_text message_text article_text raw_content body
    comment_body comment_content content message tweet comment caption texto"""
# Beside a body these are something else, such as the description in an author's profile.
LESSER_BODIES = "speech transcript summary abstract description snippet post article"


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def all_named(columns: Collection[str], names: str) -> tuple[str, ...]:
    """The columns that have one of the `names`, in the order of the names."""
    by_name = {plain(column): column for column in reversed(list(columns))}
    return tuple(dict.fromkeys(by_name[key] for key in _keys(names) if key in by_name))


@cache
def _keys(names: str) -> list[str]:
    return [plain(name) for name in names.split()]


def first_named(columns: Collection[str], names: str) -> tuple[str, ...]:
    return all_named(columns, names)[:1]


def named_like(columns: Collection[str], name: str) -> tuple[str, ...]:
    """The column that study.toml means by a name: that very one, or the only one that is spelled nearly so."""
    alike = tuple(column for column in columns if plain(column) == plain(name) != "")
    return (name,) if name in columns else alike if len(alike) == 1 else ()


def text_columns(columns: Collection[str]) -> tuple[str, ...]:
    # Reddit's submissions have a selftext and its comments a body, and one file can hold both.
    bodies = first_named(columns, "selftext") + first_named(columns, _BODIES)
    # Beside any other body, a post's title is that of the post being answered.
    is_own = set(bodies) <= set(all_named(columns, "selftext post_text"))
    titles = first_named(columns, f"{TITLES} post_title submission_title" if is_own else TITLES)
    return titles + (bodies or first_named(columns, LESSER_BODIES))


def is_header(cells: Collection[str], mapped: Columns) -> bool:
    """Whether a row names both a time and a text."""
    names = set(map(plain, cells))
    time = names & set(map(plain, mapped.time)) if mapped.time else first_named(cells, USUAL_NAMES["time"])
    text = names & set(map(plain, mapped.text)) if mapped.text else text_columns(cells)
    return bool(time and text)
