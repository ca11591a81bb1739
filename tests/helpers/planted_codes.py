"""Posts whose true codes are known, drawn and estimated as a study does it, without its files."""

import numpy as np
import polars as pl

from wordtide.analysis.coding.design import AS_DRAWN, cells_by, shared_out, stacked, with_history
from wordtide.analysis.coding.intervals import corrected_share
from wordtide.analysis.coding.sampling import draw_sample


def planted_posts(count, *, share, recall, seed, first=0):
    """The measure has a false alarm for every four finds, and half of its misses have a high score."""
    random = np.random.default_rng(seed)
    truth = random.random(count) < share
    is_yes = random.random(count) < np.where(truth, recall, share * recall / 4)
    score = random.random(count) + (truth & (random.random(count) < 0.5))
    keys = np.arange(first, first + count, dtype=np.uint64)
    return pl.DataFrame({"key": keys, "truth": truth, "is_yes": is_yes, "score": score})


def with_a_draw(frames, posts, random, size=300):
    return frames | {len(frames) + 1: draw_sample(with_history(posts, frames), size, random)}


def fully_coded(frames, posts):
    return shared_out(
        stacked(posts, frames, posts.select("key", code=1.0 * pl.col("truth"), is_skipped=False))
    )


def share_from(frames, posts):
    return corrected_share(cells_by(fully_coded(frames, posts), [], AS_DRAWN)[()])
