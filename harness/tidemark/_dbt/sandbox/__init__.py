"""Builds a part of a project in a scratch schema, and keeps its writes there."""
