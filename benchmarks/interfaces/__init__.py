"""Every command, page, API route and Python method, on one library and on another ten times its size."""
