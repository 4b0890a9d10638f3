"""The Lightning parts that all trackers share."""
