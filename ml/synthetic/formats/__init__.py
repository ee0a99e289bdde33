"""One module per raw format. Each turns batches of the simulation into that format's files."""
