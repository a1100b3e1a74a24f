"""Pages drawn by code, for the sample shelf and for training."""
