"""Running the dbt project: for a lasting warehouse, or a private one to score."""
