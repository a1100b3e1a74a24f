"""Measuring models against labels, beside the trivial baselines."""
