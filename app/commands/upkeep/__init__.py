"""Commands for those who run a library: accounts, copies and removal."""
