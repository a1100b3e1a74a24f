"""Training, evaluation, the papers' baselines and drawn samples. Nothing that serves a library imports this."""
