"""Reads quanteda's dictionaries in YAML: keys, nested to any depth, over lists of entries."""

import yaml

from wordtide.analysis.measures.dictionary import MOST_ENTRIES, Dictionary, category_name
from wordtide.core.errors import UserError

_MAX_DEPTH = 10


def read_yaml(text: str) -> Dictionary:
    """A nested key is the category `parent.child`, and its entries are also its parent's."""
    try:
        # Nodes are plain text, where a loader would take `no` for false and `007` for 7, and keep one of two keys.
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise UserError(
            f"it is not valid YAML{f' near line {mark.line + 1}' if mark else ''}. Indent with spaces, and put "
            "quotes around an entry that has a sign, as in '*phobia'."
        ) from None
    except RecursionError:
        raise _too_large() from None
    lists: dict[str, list[str]] = {}
    waiting: list[tuple[yaml.Node, tuple[str, ...], int]] = [(root, (), 0)] if root else []
    visited = 0
    while waiting:
        node, above, depth = waiting.pop()
        # An alias can repeat a node without end.
        visited += 1
        if visited > 2 * MOST_ENTRIES or depth > 2 * _MAX_DEPTH:
            raise _too_large()
        for category in above[-1:]:
            lists.setdefault(category, [])
        if isinstance(node, yaml.MappingNode):
            waiting += [(value, _under(above, key), depth + 1) for key, value in reversed(node.value)]
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                if item.value == "" and not item.style and _is_comment(text, item.end_mark.index):
                    raise UserError(
                        f"line {item.start_mark.line + 1} has a comment in place of an entry. Put quotes around a "
                        "hashtag, as in '#metoo'."
                    )
            waiting += [(item, above, depth + 1) for item in reversed(node.value)]
        elif node.value.strip():
            if not above:
                raise UserError(
                    f"line {node.start_mark.line + 1} has an entry under no category. Write it as in "
                    "fear: [afraid, panic*], or start a file of LIWC with a line of `%`."
                )
            for category in above:
                lists[category].append(node.value.strip())
    return Dictionary.of_lists(lists)


def _under(above: tuple[str, ...], key: yaml.Node) -> tuple[str, ...]:
    """The categories of what stands under a key. quanteda writes an empty one over a parent's own entries."""
    if not isinstance(key, yaml.ScalarNode):
        raise UserError(f"line {key.start_mark.line + 1} has a list where a category's name belongs.")
    return (*above, ".".join([*above[-1:], category_name(key.value)])) if key.value else above


def _is_comment(text: str, place: int) -> bool:
    return text[place : place + 80].lstrip(" ").startswith("#")


def _too_large() -> UserError:
    return UserError(f"it has over {MOST_ENTRIES:,} entries, or nests over {_MAX_DEPTH} deep. Simplify it.")
