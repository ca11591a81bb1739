"""The report and the findings, from a connection to the tables."""

from wordtide.core.tables import GROUPS

TABLES_READ = (
    "import_ledger",
    "import_rejects",
    "garbled_files",
    "file_encodings",
    "raw_posts",
    "tokens",
    "templates",
    "template_texts",
    "daily_counts",
    "community_counts",
    "burst_slices",
    "timeline",
    "slices",
    "slice_sizes",
    "slice_texts",
    "comparisons",
    "ztest_deltas",
    "change_tests",
    "word_deltas",
    "delta_communities",
    "domain_deltas",
    *(
        table.name
        for group in ("domains", "sensitivity", "themes", "leads", "meaning", "barriers")
        for table in GROUPS[group]
    ),
)
