"""Torch modules and the one training loop. Needs only torch and numpy."""
