"""A seed's posts as lists of words: counting them, and setting aside what would keep company for a wrong reason."""

import polars as pl

# With fewer known authors, one of them may rightly have most uses of a word.
_MANY_AUTHORS = 20


def word_counts(posts: pl.Series) -> pl.DataFrame:
    """Each `word` of some lists of words, with the `texts` that hold it: once for each time that it is listed."""
    return posts.explode().drop_nulls().rename("word").value_counts(name="texts").cast({"texts": pl.Float64})


def less(counts: pl.DataFrame, posts: pl.Series) -> pl.DataFrame:
    """Word counts without those of some posts."""
    joined = counts.join(word_counts(posts), on="word", how="left", maintain_order="left")
    return joined.select("word", texts=(pl.col("texts") - pl.col("texts_right").fill_null(0)).clip(0))


def without_private_words(posts: pl.DataFrame) -> pl.DataFrame:
    """Take out of each post's `words` those that one `author` among many wrote again and again, as a bot does."""
    if posts["author"].n_unique() < _MANY_AUTHORS:
        return posts
    uses = (
        posts.select("author", word=pl.col("words").list.unique())
        .explode("word")
        .group_by("word", "author")
        .len()
    )
    most = pl.col("len").filter(pl.col("author").is_not_null()).max()
    private = (
        uses.group_by("word")
        .agg(is_private=(most >= 2) & (3 * most >= 2 * pl.sum("len")))
        .filter("is_private")
    )
    return posts.with_columns(pl.col("words").list.filter(~pl.element().is_in(private["word"].implode())))


def without_series(posts: pl.DataFrame) -> pl.DataFrame:
    """Leave out each post that is `in_series`, unless those are many.

    A series such as a daily briefing names the seed beside the day's other news.
    """
    return posts.filter(~pl.col("in_series")) if 3 * posts["in_series"].sum() < len(posts) else posts
