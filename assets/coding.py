"""Each measure's check against people's codes."""

from wordtide.assets.step import step
from wordtide.resources.build import Build


@step(
    "coded_posts",
    "corrected_shares",
    "corrected_differences",
    reads=["raw_posts", "query_matches", "measures", "measure_posts", "measure_shares", "share_tests"],
)
def measure_checks(build: Build) -> None:
    build.clear("")
