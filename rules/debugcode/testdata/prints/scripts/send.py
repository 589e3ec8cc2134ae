def go():
    print("sent")
