"""Metrics and attributions."""
