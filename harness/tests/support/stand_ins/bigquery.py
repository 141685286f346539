"""As much of BigQuery's REST API as dbt-bigquery uses, on loopback. It runs one job at a time."""

import base64
import json
import threading
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from support.stand_ins.datasets import Datasets, Table
from support.stand_ins.zetasql import kind_of

_API_TYPES = {"INT64": "INTEGER", "BOOL": "BOOLEAN", "DOUBLE": "FLOAT", "STRUCT": "RECORD"}


class Server(ThreadingHTTPServer):
    def __init__(self, lint):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.lock, self.datasets, self.jobs, self._lint = threading.Lock(), Datasets(), {}, lint

    def answer(self, method, path, body):
        tables = self.datasets.tables
        match path:
            case ["jobs"]:
                return self._run(body)
            case ["jobs", job]:
                return self.jobs[job][0]
            case ["queries", job]:
                return _results(*self.jobs[job])
            case ["datasets"]:
                return {"datasets": [_dataset(name) for name in self.datasets.names]}
            case ["datasets", "_results", "tables", job]:
                return _table(("_results", job), self.jobs[job][1])
            case ["datasets", dataset, *_] if dataset not in self.datasets.names:
                return None
            case ["datasets", dataset]:
                return self.datasets.drop(dataset) or {} if method == "DELETE" else _dataset(dataset)
            case ["datasets", dataset, "tables"]:
                return {"tables": [_table(at, table) for at, table in tables.items() if at[0] == dataset]}
            case ["datasets", dataset, "tables", name]:
                table = (tables.pop if method == "DELETE" else tables.get)((dataset, name), None)
                return table and _table((dataset, name), table)
        raise NotImplementedError(path)

    def _run(self, job):
        name, query, status, result = job["jobReference"]["jobId"], job["configuration"]["query"], {}, None
        try:
            self._lint.see(query["query"], "bigquery")
            result = self.datasets.run(query["query"])
        except Exception as error:  # The driver would retry a broken connection for ten minutes.
            message = f"{type(error).__name__}: {error}\n{''.join(self.datasets.statements[-1:])}"
            failure = {"reason": "invalidQuery", "message": message}
            status = {"errorResult": failure, "errors": [failure]}
        query["destinationTable"] = {"projectId": "local", "datasetId": "_results", "tableId": name}
        job |= {"status": status | {"state": "DONE"}, "statistics": {"query": {"statementType": "SCRIPT"}}}
        self.jobs[name] = job, result or Table([], [])
        return job


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def _respond(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        with self.server.lock:
            answer = self.server.answer(self.command, unquote(urlsplit(self.path).path).split("/")[5:], body)
        missing = {"error": {"code": 404, "message": "Not found", "errors": [{"reason": "notFound"}]}}
        text = json.dumps(missing if answer is None else answer).encode()
        self.send_response(404 if answer is None else 200)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_DELETE = _respond

    def log_message(self, *_):
        pass


@contextmanager
def running_server(lint):
    with Server(lint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def _dataset(name):
    return {"datasetReference": {"projectId": "local", "datasetId": name}, "location": "US"}


def _table(path, table):
    return {
        "tableReference": {"projectId": "local", "datasetId": path[0], "tableId": path[1]},
        "type": "VIEW" if table.view else "TABLE",
        "schema": _schema(table.columns),
        "numRows": str(len(table.rows)),
    }


def _results(job, table):
    rows = [_record(row.cell) for row in table.rows]
    found = {"schema": _schema(table.columns), "totalRows": str(len(rows)), "rows": rows}
    return found | {"jobReference": job["jobReference"], "jobComplete": True}


def _schema(columns):
    return {
        "fields": [_field(name if name[:1] not in "$" else f"f{at}_", type) for at, (name, type) in enumerate(columns)]
    }


def _field(name, type):
    if (kind := kind_of(type)) == "ARRAY":
        return _field(name, type.array_type.element_type) | {"mode": "REPEATED"}
    inner = _schema([(each.field_name, each.field_type) for each in type.struct_type.field])
    return {"name": name, "type": _API_TYPES.get(kind, kind), "mode": "NULLABLE"} | inner


def _record(cells):
    return {"f": [{"v": _value(cell)} for cell in cells]}


def _value(cell):
    match [(field.name.removesuffix("_value"), value) for field, value in cell.ListFields()]:
        case []:
            return None
        case [("bool", value)]:
            return str(value).lower()
        case [("numeric" | "bignumeric" as kind, value)]:
            digits, scale = int.from_bytes(value, "little", signed=True), 9 if kind == "numeric" else 38
            return format(Decimal(f"{digits}e-{scale}"), "f").rstrip("0").rstrip(".")
        case [("datetime", value)]:
            bits = value.bit_field_datetime_seconds
            parts = bits >> 26, bits >> 22 & 15, bits >> 17 & 31, bits >> 12 & 31, bits >> 6 & 63, bits & 63
            return datetime(*parts, value.nanos // 1000).isoformat()
        case [("timestamp", value)]:
            return str(value.ToMicroseconds())
        case [("date", value)]:
            return str(date(1970, 1, 1) + timedelta(value))
        case [("bytes", value)]:
            return base64.b64encode(value).decode()
        case [("array", value)]:
            return _record(value.element)["f"]
        case [("struct", value)]:
            return _record(value.field)
        case [(_, value)]:
            return str(value)
