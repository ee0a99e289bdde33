"""The model contract, one file a family, cross-fitting and calibration."""
