"""Generates docs/reference from the command's help, the macros' YAML and the declared settings."""
