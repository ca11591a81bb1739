"""Every table of the warehouse, by name and in the order in which they are made."""

from wordtide.core.tables import (
    axes,
    barriers,
    changes,
    classifiers,
    domains,
    events,
    leads,
    meaning,
    posts,
    senses,
    sensitivity,
    slices,
    templates,
    themes,
)
from wordtide.core.tables.schema import Column, Holds, Table

__all__ = ["GROUPS", "TABLES", "Column", "Holds", "Table"]

GROUPS = {
    "posts": (*posts.TABLES, *templates.TABLES),
    "slices": slices.TABLES,
    "domains": domains.TABLES,
    "changes": changes.TABLES,
    "sensitivity": sensitivity.TABLES,
    "themes": themes.TABLES,
    "leads": leads.TABLES,
    "meaning": (*meaning.TABLES, *axes.TABLES, *senses.TABLES),
    "barriers": (*events.TABLES, *barriers.TABLES, *classifiers.TABLES),
}
TABLES = {table.name: table for tables in GROUPS.values() for table in tables}
