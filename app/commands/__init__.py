"""One module for each family of commands. Heavy imports sit inside the commands, so that --help is quick."""
