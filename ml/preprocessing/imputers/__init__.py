"""Ways to fill the gaps between readings, one file a family."""
