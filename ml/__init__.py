"""From raw ICU tables to calibrated, explained mortality models."""
