"""What staff do: decisions, rankings, accounts and jobs."""
