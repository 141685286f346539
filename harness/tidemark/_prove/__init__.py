"""`tidemark prove`: what can be shown of a query from its text. docs/contributing.md gives the argument."""
