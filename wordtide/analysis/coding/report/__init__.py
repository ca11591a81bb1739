"""The methods text of the checks. The section of the shares shows their tables."""
