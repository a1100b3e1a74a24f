"""Reading IIIF documents, and naming IIIF images."""
