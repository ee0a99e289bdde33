"""One file a family of models, and what several of them share."""
