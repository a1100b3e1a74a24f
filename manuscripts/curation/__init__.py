"""The curators' decisions, and keeping them true while sources change."""
