"""The analyses, a package each. docs/architecture.md tells what a package holds, and how to add one."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType

# In the order of the report.
ANALYSES = (
    "variables",
    "bursts",
    "profiles",
    "slices",
    "cascade",
    "change",
    "measures",
    "shares",
    "coding",
    "sensitivity",
    "themes",
    "leads",
    "meaning",
    "senses",
    "axes",
    "events",
    "barriers",
    "classifiers",
    "templates",
)


def folder_of(analysis: str) -> Path:
    return Path(__file__).parent / analysis


def modules_named(name: str, analyses: Iterable[str] = ANALYSES) -> dict[str, ModuleType]:
    """By analysis, its module of a name such as `report.section`. An analysis that has none is left out.

    Each kind is loaded only when it is asked for, so that reading the settings does not wait for the figures.
    """
    return {
        analysis: import_module(f"{__name__}.{analysis}.{name}")
        for analysis in analyses
        if folder_of(analysis).joinpath(*name.split(".")).with_suffix(".py").is_file()
    }
