"""The networks that pages and queries meet, by whichever runtime suits the machine."""
