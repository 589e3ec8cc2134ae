"""Finds TODO comments that name no ticket."""

import re
from collections.abc import Iterator

from vetdiff_plugin import File, Host, Issue, serve


def check(file: File, host: Host) -> Iterator[Issue]:
    for number, line in enumerate(file.lines, start=1):
        todo = re.search(r"#\s*TODO\b", line)
        if todo and not re.search(host.config["ticket"], line):
            yield Issue(
                line=number,
                column=todo.start() + 1,
                message="this TODO names no ticket",
                help="write it as TODO(SHOP-12)",
            )


serve(check)
