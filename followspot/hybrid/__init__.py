"""The default tracker's logic: which object is the target, and which are not."""
