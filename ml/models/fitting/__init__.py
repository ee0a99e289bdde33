"""What is done around every model: patient folds, cross-fitting and calibration."""
