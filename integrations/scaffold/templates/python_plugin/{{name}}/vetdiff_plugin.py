"""Speaks version 1 of vetdiff's plugin protocol, so that a plugin is one function."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

PROTOCOL = 1


class Issue(NamedTuple):
    """Lines and columns start at 1. With no columns, the issue is its whole line."""

    line: int
    message: str
    help: str = ""
    rule: str = ""  # An id from metadata.json. The first one by default.
    column: int = 0
    end_line: int = 0
    end_column: int = 0
    severity: Literal["note", "warning", "error"] | None = None
    replacement: str | None = None


class File(NamedTuple):
    """A changed file, with its secrets masked."""

    path: str
    language: str
    text: str
    issues: list[Issue]  # From the packs in depends_on.

    @property
    def lines(self) -> list[str]:
        # splitlines() also splits at form feeds, and would miscount.
        return self.text.split("\n")


class Response(NamedTuple):
    status: int
    body: str


class HostError(Exception):
    """vetdiff refused a request, or could not carry it out."""


class Host:
    """The plugin's configuration, and what its permissions let it ask for."""

    def __init__(self) -> None:
        self.config: dict[str, Any] = {}
        self._output = sys.stdout

    def read_file(self, path: str) -> str | None:
        """Return a text file of the reviewed tree. Needs "read_files"."""
        text: str | None = self._ask("read_file", path=path)["text"]
        return text

    def fetch(
        self,
        url: str,
        method: str = "GET",
        body: str = "",
        headers: dict[str, str] | None = None,
    ) -> Response:
        """Make an HTTP request. Needs "fetch:HOST"."""
        reply = self._ask("fetch", url=url, method=method, body=body, headers=headers)
        return Response(reply["status"], reply["body"])

    def _ask(self, method: str, /, **params: object) -> Any:
        self._send(id=method, method=method, params=params)
        reply = json.loads(sys.stdin.readline())
        if "error" in reply:
            raise HostError(reply["error"]["message"])
        return reply["result"]

    def _send(self, **message: object) -> None:
        self._output.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self._output.flush()


def serve(check: Callable[[File, Host], Iterable[Issue]]) -> None:
    """Call check on each file until the review is over. print() goes to stderr."""
    host = Host()
    sys.stdout = sys.stderr

    def initialize(params: dict[str, Any]) -> object:
        host.config = params["config"]
        return {"protocol": PROTOCOL}

    def execute(params: dict[str, Any]) -> object:
        earlier = [
            Issue(**{key: issue[key] for key in Issue._fields if key in issue})
            for issue in params["issues"]
        ]
        file = File(params["path"], params["language"], params["text"], earlier)
        return {"issues": [issue._asdict() for issue in check(file, host)]}

    methods: dict[str, Callable[[dict[str, Any]], object]] = {
        "initialize": initialize,
        "execute": execute,
        "cleanup": lambda _: {},
    }
    for request in map(json.loads, sys.stdin):
        method = methods.get(request["method"])
        if method is None:
            error = {"code": -32601, "message": "unknown method"}
            host._send(id=request["id"], error=error)
            continue
        try:
            host._send(id=request["id"], result=method(request["params"]))
        except Exception as failure:
            sys.excepthook(type(failure), failure, failure.__traceback__)
            error = {"code": 1, "message": f"{type(failure).__name__}: {failure}"}
            host._send(id=request["id"], error=error)
