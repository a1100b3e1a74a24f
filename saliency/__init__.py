"""Image to map: the network that says where on a page to look."""
