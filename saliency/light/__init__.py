"""A light network that learns from the accurate one, to look at every page first."""
