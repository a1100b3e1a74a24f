"""The command line and the web site."""
