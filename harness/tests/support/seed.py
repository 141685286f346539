"""The seed of everything that the tests generate. CI takes it from the commit."""

import os

SEED = os.environ.get("TIDEMARK_SEED", "0")
