"""Puts as much of ClickHouse's HTTP interface as ttft uses before chdb, the current engine as a library.

The SQL and its settings reach the engine unchanged. Queries run one at a time, so query_id is not tested.
Usage: clickhouse_chdb.py PORT FOLDER
"""

import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from chdb.session import Session

NOT_SETTINGS = {"query", "query_id", "given_structure", "given_format", "wait_end_of_query", "default_format"}

folder = Path(sys.argv[2])
engine = Session(str(folder / "data"))
turn = threading.Lock()


def run(parameters: dict[str, str], body: bytes) -> bytes:
    if settings := [f"{name} = '{value}'" for name, value in parameters.items() if name not in NOT_SETTINGS]:
        engine.query("SET " + ", ".join(settings))
    if structure := parameters.get("given_structure"):
        # The form's one part lies between its headers and the closing boundary.
        (folder / "given").write_bytes(body[body.index(b"\r\n\r\n") + 4 : body.rindex(b"\r\n--")])
        engine.query("DROP TEMPORARY TABLE IF EXISTS given")
        rows = f"file('{folder}/given', '{parameters['given_format']}', '{structure}')"
        engine.query(f"CREATE TEMPORARY TABLE given ({structure}) AS SELECT * FROM {rows}")
    return engine.query(parameters.get("query") or body.decode(), parameters["default_format"]).bytes()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            with turn:
                status, answer = 200, run(dict(parse_qsl(urlsplit(self.path).query)), body)
        except RuntimeError as error:
            status, answer = 500, str(error).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_: object) -> None:
        pass


ThreadingHTTPServer.request_queue_size = 256
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
