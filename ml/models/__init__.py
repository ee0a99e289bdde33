"""The model contract, the table of names, the families of models and how any of them is fitted."""
