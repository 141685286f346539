"""Serves fakesnow on the port that is given. It runs in fakesnow's own environment."""

import importlib
import logging
import sys

import pyarrow
import uvicorn
from starlette.responses import JSONResponse


def keep_null_times():
    """fakesnow sends a time as a struct, which it never marks as NULL. The driver would read that as 1970."""
    arrow = importlib.import_module("fakesnow.arrow")
    as_struct = arrow.timestamp_to_sf_struct

    def with_nulls(times):
        struct, is_null = as_struct(times), pyarrow.array(times.is_null().to_pylist(), pyarrow.bool_())
        return pyarrow.StructArray.from_arrays(struct.flatten(), fields=list(struct.type), mask=is_null)

    arrow.timestamp_to_sf_struct = with_nulls


if __name__ == "__main__":
    sys.setrecursionlimit(5000)  # sqlglot parses the casts of times to a great depth.
    server = importlib.import_module("fakesnow.server")  # The package has a function of that name too.
    server.logger.setLevel(logging.ERROR)
    # It answers what it cannot run with status 500, which the driver would retry for ever.
    server.JSONResponse = lambda content, status_code=200: JSONResponse(content | {"data": content["data"] or {}})
    keep_null_times()
    uvicorn.run(server.app, host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
