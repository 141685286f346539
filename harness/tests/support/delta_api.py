"""A delta API on loopback, as awkward as the protocol allows: it shuffles, repeats and sends empty pages."""

import json
import random
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

CREDENTIAL = "credential-for-tests"
TOKEN_MARK = "opaque-token"  # In every link, so that a test can look for leaks.


class DeltaApi(ThreadingHTTPServer):
    """`disturb(number)` is called for each request, from 1, and may give a (status, body, headers) to send instead."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.clear()

    def clear(self):
        self.items, self.log, self.page_size = {}, [], 4
        self._rounds, self._epoch = [], 0
        self.script()

    def script(self, answers=None, disturb=None):
        """Counts requests afresh. `answers` are by request number."""
        self.requests, self.disturb = [], disturb or (answers or {}).get

    def put(self, id, **changed):
        self.items[id] = self.items.get(id, {"id": id}) | changed
        self.log.append({"id": id} | changed)

    def remove(self, id, marker="@removed"):
        del self.items[id]
        self.log.append({"id": id, marker: {"reason": "deleted"} if marker == "@removed" else {}})

    def expire_tokens(self):
        self._epoch += 1

    def page(self, path):
        query = dict(parse_qsl(urlsplit(path).query))
        if int(query.get("epoch", self._epoch)) != self._epoch:
            return 410, {"error": {"code": "resyncRequired", "message": path}}, {}
        if "round" not in query:
            self._rounds.append((self._pages(query), len(self.log)))
        round_number, page = int(query.get("round", len(self._rounds) - 1)), int(query.get("page", 0))
        pages, position = self._rounds[round_number]
        link = f"{self.origin}/delta?token={TOKEN_MARK}&epoch={self._epoch}"
        if page + 1 < len(pages):
            return 200, {"value": pages[page], "@odata.nextLink": f"{link}&round={round_number}&page={page + 1}"}, {}
        return 200, {"value": pages[page], "@odata.deltaLink": f"{link}&since={position}"}, {}

    def _pages(self, query):
        if query.get("$deltatoken") == "latest":
            entries = []
        elif "since" in query:
            entries = self.log[int(query["since"]) :]
        else:
            entries = [item for id, item in self.items.items() if id.startswith(query.get("prefix", ""))]
        # Each item's own changes keep their order, and its last one comes twice.
        by_id = {}
        for entry in entries:
            by_id.setdefault(entry["id"], []).append(entry)
        queues = [iter([*changes, changes[-1]]) for changes in by_id.values()]
        turns = [queue for queue, changes in zip(queues, by_id.values(), strict=True) for _ in range(len(changes) + 1)]
        random.Random(len(turns)).shuffle(turns)
        entries = [next(queue) for queue in turns]
        pages = [entries[start : start + self.page_size] for start in range(0, len(entries), self.page_size)]
        return [*pages[:1], [], *pages[1:]]

    def handle_error(self, request, client_address):
        """A client that is killed leaves a broken connection."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        answer = self.server.disturb(len(self.server.requests))
        if not answer and self.headers["authorization"] != f"Bearer {CREDENTIAL}":
            answer = 401, {"error": {"code": "InvalidAuthenticationToken"}}, {}
        status, body, headers = answer or self.server.page(self.path)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"content-length": str(len(content))} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def running_api():
    with DeltaApi() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
