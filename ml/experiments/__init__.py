"""Model comparisons and the two papers."""
