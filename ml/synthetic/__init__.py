"""Invented ICU stays, written as raw files in each dataset's real format."""
