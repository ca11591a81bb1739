"""Variables: what is known of each post from its source, a kept column, its file's path or a joined table."""
