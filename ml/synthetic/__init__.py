"""Synthetic raw files in each dataset's real format."""
