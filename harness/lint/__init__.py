"""Reads the SQL that the macros have run."""
