"""Getting, recognising and unpacking raw files."""
