"""Files, folders, streams and cameras, as numbered frames."""
