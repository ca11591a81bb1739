"""Measures: the queries, dictionaries, domains, themes and models that say yes or no of each post."""
