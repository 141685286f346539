"""Serves fakesnow on the port that is given. It runs in fakesnow's own environment."""

import importlib
import logging
import sys

import uvicorn
from starlette.responses import JSONResponse

if __name__ == "__main__":
    sys.setrecursionlimit(5000)  # sqlglot parses the casts of times to a great depth.
    server = importlib.import_module("fakesnow.server")  # The package has a function of that name too.
    server.logger.setLevel(logging.ERROR)
    # It answers what it cannot run with status 500, which the driver would retry for ever.
    server.JSONResponse = lambda content, status_code=200: JSONResponse(content | {"data": content["data"] or {}})
    uvicorn.run(server.app, host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
