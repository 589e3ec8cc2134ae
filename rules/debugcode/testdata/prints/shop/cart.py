import logging
import sys

log = logging.getLogger(__name__)


def total(items, verbose):
    print(items)  # want: print warning
    print(items, file=sys.stderr)
    print(items)  # noqa: T201
    if verbose:
        print(items)
    try:
        return sum(items)
    except TypeError:
        print("not numbers")


def show_total(items):
    print(items)
