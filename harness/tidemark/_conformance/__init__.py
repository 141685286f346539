"""`tidemark conformance`: whether the guarantees hold on the engine of a profile."""
