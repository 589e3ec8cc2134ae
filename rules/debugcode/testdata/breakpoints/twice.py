import pdb


def pay():
    pdb.set_trace()  # want: breakpoint
    pdb.set_trace()  # want: breakpoint
