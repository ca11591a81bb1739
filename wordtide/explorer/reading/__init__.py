"""What the answers read: the whole study as arrays with a row for each post, and the search through its tokens."""
