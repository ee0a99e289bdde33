"""Interpolation, corrected by what the other variables did meanwhile."""
