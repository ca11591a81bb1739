"""The measures that are a classifier's label."""

from wordtide.analysis.measures.settings import of_kind
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.resources.build import Build


@step(
    "measure_models",
    reads=["query_matches", "tokens", "raw_posts"],
    settings=lambda study: of_kind(study.settings, "model"),
)
def model_scores(build: Build) -> None:
    if of_kind(build.settings, "model"):
        raise UserError("A measure cannot be a model yet.")
