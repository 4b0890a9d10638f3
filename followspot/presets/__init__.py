"""From a name or a file to a running tracker."""
