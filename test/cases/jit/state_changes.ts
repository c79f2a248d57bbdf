# Whatever a region read from outside is read again, or guarded, each time.
import torch

GAIN = 2.0


class Layer:
    def __init__(self, weight):
        self.weight = weight
        self.options = {"bias": 1, "mode": "tanh"}
        self.extras = []

    def activate(self, x):
        return x.tanh() if self.options["mode"] == "tanh" else x.relu()

    def __call__(self, x):
        y = self.activate(x * self.weight * GAIN + self.options["bias"])
        for extra in self.extras:
            y = y + extra
        return y * 2


class Flipped(Layer):
    def activate(self, x):
        return -x


def make_scaler():
    factor = 1

    def scale(x):
        return x * factor + 1

    def change(new):
        nonlocal factor
        factor = new

    return scale, change


scale, change = make_scaler()
layers = [Layer(torch.ones(3))]
x = torch.tensor([-1.0, 0.0, 0.25])
for step in range(12):
    layer = layers[0]
    if step == 1:
        layer.weight.mul_(3)
    elif step == 2:
        layer.weight = torch.ones(2, 1, dtype=torch.float64)
    elif step == 3:
        GAIN = 0.5
    elif step == 4:
        layer.options["mode"] = "relu"
    elif step == 5:
        layer.options["bias"] = 2.5
    elif step in (6, 7):
        layer.extras.append(x if step == 6 else 10)
    elif step == 8:
        layers[0] = Flipped(torch.ones(3))
    elif step >= 9:
        change([True, 4, -0.0][step - 9])
    print(step, scale(layers[0](x)))
