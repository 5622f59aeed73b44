"""Help for those who write plugins: the list, a package to start from, and the checks."""
