"""The marts in memory: `Stays`, and their labels."""
