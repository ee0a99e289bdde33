"""Train, save, load and predict."""
