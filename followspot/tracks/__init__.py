"""A video's boxes."""
