"""`tidemark test --shuffle`: whether a stream's table depends on how its source was cut into runs."""
