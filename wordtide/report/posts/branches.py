"""The posts that hold any term under a node of a slice's tree. A page's many nodes are found together."""

from wordtide.core.sql_text import literal


def posts_of_branches(name: str, posts: str) -> str:
    """A query for the selection and unit of the nodes that the table `wanted` has as its `number`.

    `posts` is a query for the `unit` and `words` of the posts of the slice `name`.
    """
    # A node's leaves are a run of numbers. So of those that a post holds, just one has no other before it in the node,
    # and the post comes once without a DISTINCT over every pair of a post and a node.
    return f"""
        WITH RECURSIVE under (selection, node) AS (
            SELECT selection, number FROM wanted
            UNION ALL
            SELECT selection, unnest([left_node, right_node])
            FROM under JOIN theme_branches ON branch = node AND slice = {literal(name)}
        ),
        terms AS (SELECT word, leaf FROM themes WHERE slice = {literal(name)}),
        leaves AS (
            SELECT selection, leaf, min(leaf) OVER (PARTITION BY selection) AS first_leaf
            FROM under JOIN terms ON leaf = node
        ),
        held AS (
            SELECT unit, leaf, lag(leaf, 1, -1) OVER (PARTITION BY unit ORDER BY leaf) AS earlier
            FROM (SELECT unit, unnest(words) AS word FROM ({posts}))
            JOIN (FROM terms SEMI JOIN leaves USING (leaf)) USING (word)
        )
        SELECT selection, unit FROM held JOIN leaves USING (leaf) WHERE earlier < first_leaf
    """
