print("%*d|%-*d|%.*f|%.*f" % (4, 7, -3, 7, 2, 0.5, -1, 0.5))
for width in (-9223372036854775807, 2**62):
    try:
        print(len("%*d" % (width, 7)))
    except (ValueError, MemoryError):
        print("refused")
