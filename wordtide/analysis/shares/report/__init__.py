"""The shares of the measures, in the report."""
