from loose_layers import describe

print(describe(), describe((1, 2), names=["a"]))
