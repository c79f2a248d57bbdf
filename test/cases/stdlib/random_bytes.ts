import random

random.seed(b"\x00\xffkey")
print([random.randbytes(count) for count in (0, 1, 4, 7)])
