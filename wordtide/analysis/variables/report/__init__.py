"""How the variables are told."""
