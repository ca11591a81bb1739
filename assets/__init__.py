"""The steps of a study, in an order in which they can run. `dagster_assets` makes Dagster assets of them.

A step imports its method only when it runs: SciPy and igraph take longer to load than a run with nothing to do.
"""

from wordtide.assets import (
    axes,
    barriers,
    changes,
    classifiers,
    counts,
    domain_posts,
    domains,
    embeddings,
    events,
    importing,
    leads,
    ledger,
    meaning,
    pairs,
    posts,
    report,
    reviews,
    senses,
    sensitivity,
    slices,
    templates,
    terms,
    themes,
)
from wordtide.assets.step import Step

STEPS = {
    step.name: step
    for module in (
        importing,
        ledger,
        posts,
        templates,
        counts,
        slices,
        pairs,
        domains,
        domain_posts,
        reviews,
        changes,
        sensitivity,
        themes,
        terms,
        leads,
        embeddings,
        meaning,
        axes,
        senses,
        events,
        barriers,
        classifiers,
        report,
    )
    for step in vars(module).values()
    if isinstance(step, Step)
}
STEP_OF = {asset: step for step in STEPS.values() for asset in step.assets}
