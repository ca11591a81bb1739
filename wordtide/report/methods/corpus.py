"""The posts, their words, and the bursts and slices that they fall into."""

from collections.abc import Iterator

from wordtide.analysis.thresholds import BURST_SURPRISE, NEAR_COPY_SHARE, PASSAGE_WORDS
from wordtide.core.section import WordList
from wordtide.ingest.community_names import by_key
from wordtide.report.findings.posts import LEFT_OUT
from wordtide.report.methods import references
from wordtide.report.methods.phrases import MOST_LISTED, declared_slices, quoted_query
from wordtide.report.reading import Reader
from wordtide.report.wording import counted, listed, period


def data(reader: Reader) -> Iterator[str]:
    settings = reader.settings
    sums = ", ".join(f"coalesce(sum({name}), 0) AS {name}" for name in ("rows_read", "kept", *LEFT_OUT))
    ledger = vars(
        reader.row(f"SELECT count(*) AS files, count(DISTINCT source) AS sources, {sums} FROM import_ledger")
    )
    days = reader.row("SELECT min(day) AS first, max(day) AS last, sum(posts) AS posts FROM daily_counts")
    if not days.first:
        return
    yield (
        f"We read {counted(ledger['rows_read'], 'row')} from {counted(ledger['files'], 'file')} of "
        f"{counted(ledger['sources'], 'source')} and kept {counted(ledger['kept'], 'post')}, dated "
        f"{period(days.first, days.last)} (time zone {settings.timezone})."
    )
    if reasons := [f"{reason}: {ledger[name]:,}" for name, reason in LEFT_OUT.items() if ledger[name]]:
        yield f"We left out {counted(sum(ledger[name] for name in LEFT_OUT), 'row')} ({', '.join(reasons)})."
    if garbled := reader.row("SELECT sum(posts) AS posts FROM garbled_files").posts:
        yield f"Text that a wrong encoding had garbled was kept as it was in {counted(garbled, 'post')}."
    conditions = [f"in the language {' or '.join(settings.languages)}"] * bool(settings.languages)
    conditions += [f"matching the query {quoted_query(settings.query)}"] * bool(settings.query.strip())
    if excluded := len(settings.templates.exclude):
        conditions.append(f"without any of {counted(excluded, 'phrase')} that we excluded")
    if conditions:
        yield f"The corpus consists of the {counted(days.posts, 'post')} {listed(conditions)}."
    else:
        yield "All kept posts are the corpus."


def text(reader: Reader) -> Iterator[str]:
    settings = reader.settings.text
    yield (
        "Each field of a post was treated as one text. Texts were normalized (NFKC), lower-cased and split into "
        "words without stemming, and links, mentions, punctuation and bare numbers were removed."
    )
    if settings.replace:
        yield f"We applied {counted(len(settings.replace), 'replacement')} of words or phrases."
    if settings.stop_words:
        spared = f", except for those on {_a_list(settings.keep)}" if settings.keep else ""
        yield f"The stop words of each post's language were removed{spared}."
    else:
        yield "Stop words were kept."
    if settings.drop:
        yield f"We also removed the words and phrases on {_a_list(settings.drop)}."
    if settings.include:
        yield f"Only the words on {_a_list(settings.include)} were counted."
    yield "Texts left with the same words are copies of one distinct text."
    if reader.templates.templates:
        yield (
            f"Wording that a text repeated from an earlier one counted once in each slice: a run of {PASSAGE_WORDS} "
            f"words, {NEAR_COPY_SHARE:.0%} of the text, or a recurring label at its start or end. There were "
            f"{counted(reader.templates.templates, 'such template')}."
        )


def _a_list(words: WordList) -> str:
    # A frozen result does not have the list's file.
    return "a list of our own" + (
        "" if isinstance(words, str) else f" ({counted(len(words), 'entry', 'entries')})"
    )


def bursts_and_slices(reader: Reader) -> Iterator[str]:
    settings, bursts = reader.settings.bursts, reader.true_bursts
    if settings.declared:
        yield "Bursts were set by date, and not detected."
    elif settings.method == "step":
        yield (
            f"Bursts were sought in the daily number of posts by a fixed step ({references.CASCADE}). A burst "
            f"opened with a rise of {counted(settings.step, 'post')} over the mean of the last seven days outside "
            "a burst, and closed with a fall of as many from its peak, to a level that would open none."
        )
    else:
        yield (
            "Bursts were sought in the daily number of posts, against a negative binomial baseline fitted to the "
            "preceding weeks, with weekday factors. A burst had to reach "
            f"{settings.min_ratio:g} times its baseline ({settings.one_day_ratio:g} times if it rested on one "
            f"day), add {counted(settings.min_posts, 'post')} and lie {BURST_SURPRISE:g} standard deviations "
            f"above chance. Of a rise longer than {settings.max_days} days, only the start counted."
        )
    if reader.followed:
        yield "Only the posts that held a seed were counted for this, and only those make up a burst."
    if bursts:
        periods = listed([it.period + ", still open" * it.is_open for it in bursts])
        yield (
            f"This gave {counted(len(bursts), 'burst')} with {counted(sum(it.posts for it in bursts), 'post')}"
            f"{f' ({periods})' if len(bursts) <= MOST_LISTED else ''}."
        )
    else:
        yield "No burst was found."
    if flagged := len(reader.bursts) - len(bursts):
        yield f"We set aside {counted(flagged, 'rise')} that came from a change in collection."
    yield from _slices(reader)


def _slices(reader: Reader) -> Iterator[str]:
    kinds = ["the whole corpus"] + ["each burst", "the bursts taken together"] * bool(reader.true_bursts)
    kinds += ["each rise that was set aside"] * (len(reader.bursts) > len(reader.true_bursts))
    if days := reader.slices.keys() & reader.settings.themes.day_slices.keys():
        kinds.append(counted(len(days), "single day"))
    declared = {name: label for name, label in declared_slices(reader).items() if name in reader.slices}
    if declared:
        kinds.append(f"{counted(len(declared), 'set')} that we defined")
    if len(kinds) == 1:
        yield "The whole corpus was analysed as one slice."
    else:
        yield f"The analyses worked on slices of the posts: {listed(kinds)}."
    for name, label in declared.items():
        given, row = reader.settings.slices[name], reader.slices[name]
        limits = [row.period]
        limits += [f"from {counted(len(set(given.sources)), 'source')}"] * bool(given.sources)
        limits += [f"from {counted(len(by_key(given.communities)), 'community', 'communities')}"] * bool(
            given.communities
        )
        instead = " in place of the corpus's" * bool(reader.settings.query.strip())
        if given.query and given.query.strip():
            limits.append(f"by the query {quoted_query(given.query)}{instead}")
        elif given.query is not None and instead:
            limits.append("whatever the query")
        yield f"Slice {label} has {counted(row.posts, 'post')} ({', '.join(limits)})."
