"""Speaks version 1 of vetdiff's plugin protocol, so that a plugin is one function."""

from __future__ import annotations

import json
import sys

# Importing typing or dataclasses would add a third to the plugin's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Literal

PROTOCOL = 1


class Issue:
    """Lines and columns start at 1. With no columns, the issue is its whole line."""

    def __init__(
        self,
        line: int,
        message: str,
        *,
        help: str = "",
        rule: str = "",  # An id from metadata.json. The first one by default.
        column: int = 0,
        end_line: int = 0,
        end_column: int = 0,
        severity: Literal["note", "warning", "error"] | None = None,
        replacement: str | None = None,
    ) -> None:
        self.line, self.column = line, column
        self.end_line, self.end_column = end_line, end_column
        self.rule, self.severity = rule, severity
        self.message, self.help, self.replacement = message, help, replacement


class File:
    """A changed file with its secrets masked, and the issues from depends_on."""

    def __init__(self, params: dict[str, Any]) -> None:
        self.path: str = params["path"]
        self.language: str = params["language"]
        self.text: str = params["text"]
        # splitlines() also splits at form feeds, and would miscount.
        self.lines = self.text.split("\n")
        self.issues = [Issue(**issue) for issue in params["issues"]]


class Response:
    def __init__(self, status: int, body: str) -> None:
        self.status, self.body = status, body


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
        return {"issues": [vars(issue) for issue in check(File(params), host)]}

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
        except Exception as failure:  # noqa: BLE001 - it costs only this file
            sys.excepthook(type(failure), failure, failure.__traceback__)
            error = {"code": 1, "message": f"{type(failure).__name__}: {failure}"}
            host._send(id=request["id"], error=error)
