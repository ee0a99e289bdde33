"""The two papers' experiments, one command each."""
