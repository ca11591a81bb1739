"""The Boolean query: AND, OR, NOT, NEAR/n, brackets, "phrases" and word*."""

import re
from dataclasses import replace
from functools import cache
from itertools import product

from lark import Lark, Token, Tree, UnexpectedInput

from wordtide.core.errors import UserError
from wordtide.core.settings import Tokenizer
from wordtide.ingest.query.refusals import refuse_foreign_operators, refuse_unclear_order
from wordtide.ingest.query.terms import IS_MARKED, Terms, matching
from wordtide.ingest.words.tokenizer import split_phrases
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import AS_WRITTEN, WordForms

MAX_LENGTH = 20_000
MAX_DEPTH = 50
# Nexis' own limit. RE2 repeats a group at most 1,000 times.
MAX_DISTANCE = 255
# For a longer list of ORs, one regular expression is quicker than a search for each.
_FEW_TERMS = 4

_NEARNESS = r'(?:NEAR\/[0-9]+[fF]?|(?i:w|pre|onear)?\/[0-9]+)(?![^\s()"])'
_GRAMMAR = rf"""
    ?either: both ("OR" both)*
    ?both: negated ("AND"? negated)*
    ?negated: "NOT" negated -> without
            | near
    ?near: operand (NEARNESS operand)*
    ?operand: TERM | PHRASE | "(" either ")"
    NEARNESS.2: /{_NEARNESS}/
    PHRASE: /"[^"]*"/
    TERM: /[^\s()"]+/
    %ignore /\s+/
"""
_CURLY_QUOTES = str.maketrans("“”„", '"""')

Node = Tree[Token] | Token


def query_to_sql(
    query: str, vocabulary: Vocabulary, key: str = "query", forms: WordForms = AS_WRITTEN
) -> str:
    """A SQL condition on the `wording` column of `tokens`. `key` names the setting in errors."""
    if not query.strip():
        return "true"
    try:
        if len(query) > MAX_LENGTH:
            raise UserError(f"it is longer than {MAX_LENGTH:,} characters. Shorten it.")
        if re.search("[\ud800-\udfff]", query):
            raise UserError("it holds bytes that are no text. Type it again.")
        return _query_condition(query, vocabulary, forms)
    except UserError as error:
        raise UserError(f"The {key} {query[:200]!r} cannot be read: {error}") from None


def has_nearness(query: str) -> bool:
    """Refuses a query that cannot be read."""
    tree = _parse(query.translate(_CURLY_QUOTES), "plain")
    return isinstance(tree, Tree) and any(tree.find_data("near"))


def word_patterns(query: str, vocabulary: Vocabulary, forms: WordForms) -> list[str]:
    """Regular expressions for the terms of a query that can be read, and for each word of its phrases."""
    named, terms = _named_terms(query, vocabulary, forms)
    words = {forms.word_of(token) for tokens in terms.split.values() for token in tokens}
    return [*terms.patterns(named), *map(re.escape, sorted(words))]


def term_patterns(query: str, vocabulary: Vocabulary, forms: WordForms) -> list[str]:
    """The same for its whole terms alone."""
    named, terms = _named_terms(query, vocabulary, forms)
    return terms.patterns(named)


def _named_terms(query: str, vocabulary: Vocabulary, forms: WordForms) -> tuple[list[Token], Terms]:
    named = terms_under(parsed(query, vocabulary))
    return named, replace(Terms.of(named, vocabulary, forms), in_marked_posts=True)


def _query_condition(query: str, vocabulary: Vocabulary, forms: WordForms) -> str:
    tree = parsed(query, vocabulary)
    terms = Terms.of(terms_under(tree), vocabulary, forms)
    quick = _condition(tree, terms, depth=0)
    if vocabulary.tokenizer == "plain":
        return quick
    thorough = _condition(tree, replace(terms, in_marked_posts=True), depth=0)
    return f"(CASE WHEN {IS_MARKED} THEN {thorough} ELSE {quick} END)"


def parsed(query: str, vocabulary: Vocabulary) -> Node:
    """Refuses a query that cannot be read."""
    query, is_plain = query.translate(_CURLY_QUOTES), vocabulary.tokenizer == "plain"
    return _parse(query if is_plain else _with_dots_for_gender_marks(query), vocabulary.tokenizer)


def _with_dots_for_gender_marks(query: str) -> str:
    """`Lehrer:innen` and `Lehrer*innen` as `Lehrer·innen`, which is the same word, and no field or wildcard."""

    def respelled(word: re.Match[str]) -> str:
        [tokens] = split_phrases((word[0],))
        return "·".join(word.groups()) if len(tokens) == 1 else word[0]

    return re.sub(r"\b(\w+)[:*]((?i:in)\w*)", respelled, query)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="either", parser="lalr", lexer="basic")


def _parse(query: str, tokenizer: Tokenizer) -> Node:
    if query.count('"') % 2:
        raise UserError("a quotation mark is not closed. Close it.")
    refuse_foreign_operators(query, _NEARNESS, tokenizer)
    try:
        tree = _parser().parse(query)
    except UnexpectedInput as error:
        if query.count("(") != query.count(")"):
            raise UserError("its brackets do not pair up. Give each '(' its ')'.") from None
        raise UserError(
            f"a word is missing near character {(error.pos_in_stream or 0) + 1}. "
            "AND, OR and NEAR/n need a word on each side, and NOT needs one after it."
        ) from None
    refuse_unclear_order(list(_parser().lex(query)))
    return tree


def terms_under(node: Node) -> list[Token]:
    """The words and phrases under a node."""
    leaves = (
        [node]
        if isinstance(node, Token)
        else [leaf for tree in node.iter_subtrees() for leaf in tree.children]
    )
    return [leaf for leaf in leaves if isinstance(leaf, Token) and leaf.type != "NEARNESS"]


def _condition(node: Node, terms: Terms, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise UserError(f"it nests more than {MAX_DEPTH} deep. Simplify it.")
    if isinstance(node, Token):
        return terms.condition(node)
    if node.data == "near":
        return _near(node, terms, depth)
    if (
        node.data == "either"
        and len(node.children) > _FEW_TERMS
        and all(isinstance(child, Token) for child in node.children)
    ):
        return f"({' OR '.join(map(matching, terms.patterns(terms_under(node))))})"
    parts = [_condition(child, terms, depth + 1) for child in node.children]
    if node.data == "without":
        return f"(NOT {parts[0]})"
    return "(" + (" OR " if node.data == "either" else " AND ").join(parts) + ")"


def _near(node: Tree[Token], terms: Terms, depth: int) -> str:
    operator, sides = str(node.children[1]), node.children[::2]
    within = {tree.data for side in sides if isinstance(side, Tree) for tree in side.iter_subtrees()}
    if len(sides) > 2 or "near" in within:
        raise UserError(
            f"{operator} is chained to another nearness, and tools differ on what that means. "
            f"Write each pair, as in (a {operator} b) AND (b {operator} c)."
        )
    if within - {"either"}:
        raise UserError(
            f"{operator} takes a word, a phrase or ORs of those on each side, and no AND or NOT. "
            f"Write each pair, as in (a {operator} b) AND (a {operator} c)."
        )
    between, is_ordered = distance(operator)
    has_both = " AND ".join(_condition(side, terms, depth + 1) for side in sides)
    first, second = (terms.patterns(terms_under(side)) for side in sides)
    orders = [*product(first, second), *([] if is_ordered else product(second, first))]
    # A bar stands between the fields of a post.
    is_near = " OR ".join(matching(f"(?:{a})(?: [^ |]+){{0,{between}}} (?:{b})") for a, b in orders)
    # Only CASE makes sure that the slow pattern is tried on no other posts.
    return f"(CASE WHEN {has_both} THEN {is_near} ELSE false END)"


def distance(operator: str) -> tuple[int, bool]:
    """The most tokens that may stand between the two sides, and whether they must stand in the order given."""
    name, _, rest = operator.upper().partition("/")
    digits = rest.removesuffix("F")
    # Brandwatch's NEAR counts the words between. Nexis counts the steps from one word to the other.
    adjacent = 0 if name == "NEAR" else 1
    if not adjacent <= float(digits) <= MAX_DISTANCE:
        raise UserError(
            f"{operator} needs a distance from {adjacent} to {MAX_DISTANCE}. For any distance, use AND."
        )
    return int(float(digits)) - adjacent, name in ("PRE", "ONEAR") or rest != digits
