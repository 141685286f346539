"""`tidemark prove`: what can be shown of a query from its text. Start at links.py."""
