"""The report with a live back end: `wordtide explore`."""
