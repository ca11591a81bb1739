"""The sizes that a check goes by. Apart from the method, which `wordtide --help` must not load."""

SAMPLE_SIZE, LARGEST_SAMPLE = 300, 20_000
# A draw, a group or a period with fewer codes gives an interval too wide to be worth a row.
LEAST_CODED = 30
# The study has outgrown its codes when more than this share of its posts could not have been drawn.
MOST_NEW = 0.1
