def steps():
    print("one")
    print("two")
    print("three")
