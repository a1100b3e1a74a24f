"""Map to box: regions, the anchor layer, the regression and aspect fitting."""
