"""The dendrograms."""

import re
from collections.abc import Iterator

from wordtide.analysis.themes.report.reading import Tree
from wordtide.analysis.themes.settings import NEARLY_ALL, ODDS_WITH_TERM, ODDS_WITHOUT, WITHOUT_FILLER, Themes
from wordtide.core.wording import counted, percent
from wordtide.display import references
from wordtide.display.phrases import so_many, span
from wordtide.display.reading import Reader

# Cited by its title, since its authors and year are in no copy that could be checked.
_DENDROGRAMS = references.work(
    "“Semi-automatic generation of semantic dendrograms”",
    "Semi-automatic generation of semantic dendrograms for the identification of themes in Twitter events. "
    "Journal of Intelligent & Fuzzy Systems. doi:10.3233/JIFS-169473",
)
_LSA = references.work(
    "Deerwester et al., 1990",
    "Deerwester, S., Dumais, S. T., Furnas, G. W., Landauer, T. K., & Harshman, R. (1990). Indexing by latent "
    "semantic analysis. Journal of the American Society for Information Science, 41(6), 391–407.",
)


def themes(reader: Reader) -> Iterator[str]:
    settings, slices = reader.settings[Themes], reader.number("SELECT count(*) FROM theme_trees")
    trees = reader.rows(Tree, "FROM theme_trees WHERE reason IS NULL")
    if not trees:
        return
    # Only a tree's own record has the rank and the halves that its size allowed.
    recorded = " ".join(row.method for row in trees)
    ranks, halves = (
        map(int, re.findall(rf"(\d+) {unit}", recorded)) for unit in ("dimensions", "random halves")
    )
    yield (
        f"For {so_many(len(trees), slices, 'slice')}, the {span(row.terms for row in trees)} "
        f"{'commonest' if settings.choose == 'frequent' else 'most informative'} terms were clustered into a "
        f"dendrogram (after {_DENDROGRAMS}), with "
        f"{'every copy of a text counted' if settings.copies else 'copies and formulaic texts counted once'}."
    )
    if WITHOUT_FILLER in recorded:
        yield "Emoji, negators and filler (a model-labelled list of light verbs and discourse words) were left out."
    # A result that an earlier release froze has no such count, and was made by that release's rules.
    is_current = reader.number("SELECT count(posts_without_theme) FROM theme_trees") > 0
    if is_current and settings.choose == "informative":
        yield (
            f"The words of a query and those in {percent(NEARLY_ALL)} or more of a slice's posts were left out. Terms "
            "were chosen by how far their posts kept to a few groups of a multinomial mixture"
            + ("." if settings.filler else ", and everyday words that did not were left out.")
        )
    if sampled := [row for row in trees if row.texts < reader.slices[row.slice].texts]:
        yield (
            f"For {counted(len(sampled), 'large slice')}, this used a random sample of "
            f"{span(row.texts for row in sampled)} distinct texts."
        )
    matrix = (
        "the raw term-by-text counts"
        if settings.weighting == "counts"
        else "the term-by-text matrix, weighted and centred as in correspondence analysis"
    )
    space = (
        f"latent semantic analysis ({_LSA}) of {matrix}"
        if settings.space == "lsa"
        else f"skip-gram word2vec ({references.WORD2VEC})"
    )
    linkage = (
        f"Ward's linkage ({references.WARD})" if settings.linkage == "ward" else f"{settings.linkage} linkage"
    )
    yield (
        f"Term vectors of {span(ranks)} dimensions came from {space}, and were joined by {linkage} on "
        f"{'cosine' if settings.distance == 'cosine' else 'Euclidean'} distances."
    )
    suggested = (
        "up to which the splits, on balance, parted distinct groups of terms in random halves"
        if is_current
        else "the fewest whose silhouette was within 0.02 of the best"
    )
    own = sum(bool(settings.k or row.slice in settings.cut) for row in trees)
    chosen = "by our choice" if own == len(trees) else suggested
    chosen += f", but for {counted(own, 'tree')} by our choice" if 0 < own < len(trees) else ""
    yield f"A tree's number of themes was {span(row.k for row in trees)}, {chosen}."
    yield from _by_hand(reader)
    by_author = sum(row.method.endswith("by author.") for row in trees)
    yield (
        f"A branch's support is the share of {span(halves)} random halves of the texts whose tree has it too, give "
        "or take a fifth of its terms"
        + (f"; whole authors were drawn for {so_many(by_author, len(trees), 'tree')}." if by_author else ".")
    )
    yield "Posts were assigned to one theme, or to none, by naive Bayes."
    if is_current:
        yield (
            f"A post joined a theme only if its words were {ODDS_WITH_TERM} times as likely there as in the other "
            f"posts, or {ODDS_WITHOUT} times if it held none of the theme's terms, with long posts discounted."
        )
    if compared := reader.number("SELECT count(*) FROM tree_agreement WHERE reason IS NULL"):
        yield (
            f"In {counted(compared, 'comparison')}, the agreement of the two trees was measured as the "
            "correlation of the heights at which they join their shared terms, and held against that between "
            "random halves of one slice."
        )


def _by_hand(reader: Reader) -> Iterator[str]:
    if named := reader.number("SELECT count(theme_name) FROM theme_shares"):
        yield f"We named {counted(named, 'theme')} ourselves."
    merged = "SELECT count(DISTINCT part) AS parts FROM themes GROUP BY slice, theme HAVING parts > 1"
    if made := reader.number(f"SELECT count(*) FROM ({merged})"):
        yield (
            f"We merged {reader.number(f'SELECT sum(parts) FROM ({merged})')} themes into {made}, after the posts "
            "had been assigned."
        )


PARAGRAPHS = {"Themes": themes}
