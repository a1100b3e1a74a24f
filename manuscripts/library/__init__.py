"""The one way in: the documented API in `api`, and what else the command line and the site ask of a library."""
