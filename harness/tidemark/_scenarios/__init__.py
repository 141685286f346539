"""`tidemark test`: a model played over several runs, in a scratch schema."""
