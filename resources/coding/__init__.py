"""The study's folder coding/: the samples that people code, and the record of how each was drawn."""
