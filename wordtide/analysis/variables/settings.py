"""The keys under [variables.NAME]."""

from typing import Self

from pydantic import model_validator

from wordtide.analysis.barriers.settings import TableFile
from wordtide.core.errors import did_you_mean
from wordtide.core.path_variables import braced_names
from wordtide.core.settings import Settings
from wordtide.core.variable_names import AUTHOR, BUILT_IN_VARIABLES, VariableName


class JoinedVariable(TableFile):
    """A column of your own table, joined to the posts."""

    key: str
    """What it is joined on: another variable, `source`, `community` or `author`."""
    key_column: str | None = None
    """The table's column with the keys. Left out, the one that is named as `key`."""
    column: str | None = None
    """The table's column with the values. Left out, the one that is named as the variable."""


class Keys(Settings):
    variables: dict[VariableName, JoinedVariable] = {}

    @model_validator(mode="after")
    def _joins_reach_the_posts(self) -> Self:
        own = {
            name
            for source in self.sources.values()
            for names in (source.variables, *map(braced_names, source.paths))
            for name in names
        }
        known = sorted({*BUILT_IN_VARIABLES, AUTHOR, *own, *self.variables})
        for name, joined in self.variables.items():
            if name in own:
                raise ValueError(
                    f"variables.{name}: a source has a variable of that name. Rename one of them."
                )
            if joined.key not in known:
                others = [other for other in known if other != name]
                hint = did_you_mean(joined.key, others) or f" The study has: {', '.join(others)}."
                raise ValueError(
                    f"variables.{name}.key: there is no variable {joined.key!r}.{hint} "
                    "`key_column` names the table's column, if that has another name."
                )
            chain = [name]
            while chain[-1] in self.variables:
                chain.append(self.variables[chain[-1]].key)
                if chain[-1] in chain[:-1]:
                    raise ValueError(
                        f"variables.{name}.key: {' is joined on '.join(chain)}, which goes round in a circle. "
                        "Join one of them on a variable that the posts have."
                    )
        return self
