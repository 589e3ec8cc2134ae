from icecream import ic


def total(items):
    return ic(sum(items))  # want: dump
