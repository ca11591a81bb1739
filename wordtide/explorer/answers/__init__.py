"""What the page can ask and save. Each module here is found by its folder: see `declaring`."""
