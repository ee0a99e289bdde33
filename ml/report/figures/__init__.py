"""Matplotlib figures, sized for one column of a paper or a phone's screen."""
