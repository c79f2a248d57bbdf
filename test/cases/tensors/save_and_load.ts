import io
import os
import tempfile

import torch
from torch import nn

torch.manual_seed(0)
first, second = nn.Linear(3, 2), nn.Linear(3, 2)
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "weights.pt")
    torch.save(first.state_dict(), path)
    print(second.load_state_dict(torch.load(path, map_location="cpu", weights_only=True)))
    print(torch.equal(first.weight, second.weight), torch.equal(first.bias, second.bias))

    # What was loaded outlives its file.
    loaded = torch.load(path)
    torch.save(torch.zeros(1), path)
    print(loaded["bias"], torch.load(path, mmap=True))
    try:
        torch.load(os.path.join(folder, "absent.pt"))
    except FileNotFoundError:
        print("absent")

base = torch.arange(6).view(2, 3)
shared = [1]
file = io.BytesIO()
torch.save({"base": base, "column": base[:, 1], "lists": (shared, shared), "step": 7, "name": "zoë"}, file)
file.seek(0)
state = torch.load(file)
state["base"].add_(10)
state["lists"][0].append(2)
print(state, state["column"].stride(), base)
