def total(items):
    print("HERE", items)  # want: print
    print("3 parcels")


if __name__ == "__main__":
    total([])
