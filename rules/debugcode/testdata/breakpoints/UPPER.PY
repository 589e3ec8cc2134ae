breakpoint()  # want: breakpoint
