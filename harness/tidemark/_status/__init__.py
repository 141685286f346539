"""Reads where the streams stand."""
