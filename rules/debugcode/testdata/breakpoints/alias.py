import os
from pdb import set_trace as stop

HINT = "call breakpoint() to stop here"


def total(series):
    stop()  # want: breakpoint error
    # breakpoint()
    return series.breakpoint(os.sep)


def only():
    import ipdb; ipdb.set_trace()  # want: breakpoint


def shadowed(breakpoint):
    breakpoint()


def allowed():
    breakpoint()  # noqa: T100
    return 1


def switched(args):
    if args.pdb:
        breakpoint()  # want: breakpoint warning
