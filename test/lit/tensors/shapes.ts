# RUN: taper check %s --entry Net --input 'float32[1,3,224,224]' | FileCheck %s --check-prefix=NET --implicit-check-not=started
# RUN: taper check %s --entry model --input 'float32[8,3,100000,100000]' --input top=2 | FileCheck %s --check-prefix=HUGE
# RUN: not taper check %s --entry Net --input 'float32[1,4,32,32]' 2>&1 | FileCheck %s --check-prefix=WRONG
# RUN: taper check %s --entry algebra --input 'float64[5,3,3]{9,1,3}' --format=json | FileCheck %s --check-prefix=JSON
# RUN: not taper check %s --entry counted --input 'int64[4]' 2>&1 | FileCheck %s --check-prefix=DATA
# RUN: not taper check %s --entry absent 2>&1 | FileCheck %s --check-prefix=ABSENT
# RUN: not taper check %s --entry algebra --input 'float31[2]' 2>&1 | FileCheck %s --check-prefix=TYPE
import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 8, 3, 2), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2))
        self.head = nn.Linear(8, 10)

    def forward(self, image, top=3):
        # WRONG: shapes.ts:[[#@LINE+1]]:16: error: {{.*}}to have 3 channels, but got 4
        maps = self.features(image)
        return {"maps": maps, "best": self.head(maps.mean((2, 3))).topk(top)}


# NET:      result['maps']: float32[1, 8, 55, 55]
# NET-NEXT: result['best'].values: float32[1, 3]
# NET-NEXT: result['best'].indices: int64[1, 3]
# HUGE:     result['maps']: float32[8, 8, 24999, 24999]
# HUGE:     result['best'].indices: int64[8, 2]


def algebra(matrices):
    return torch.linalg.inv(matrices + torch.randn_like(matrices)), torch.fft.rfft(matrices)


# JSON: float64[5, 3, 3]
# JSON: complex128[5, 3, 2]


def counted(ids):
    # DATA: shapes.ts:[[#@LINE+1]]:12: error: {{.*}}not known until the program runs
    return ids[ids > 0]


# ABSENT: error: cannot call the entry 'absent'
# TYPE: float31
model = Net().eval()
print("started")
