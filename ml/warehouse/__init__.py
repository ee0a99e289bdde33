"""Find, download and build raw data, and read the marts into `Stays`."""
