"""Checking a measure against people's codes: its precision and recall, and shares corrected for its errors."""
