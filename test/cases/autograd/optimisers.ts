# Each option of the optimisers, with groups, a closure and a saved state.
# tolerance: 2e-4
import copy

import torch
from torch import nn, optim


def run(make):
    torch.manual_seed(0)
    matrix, scalar = nn.Parameter(torch.randn(3, 2).t()), nn.Parameter(torch.tensor(1.5))
    unused = nn.Parameter(torch.ones(1))
    groups = lambda: [{"params": [matrix, unused]}, {"params": scalar, "lr": 0.3}]
    optimizer = make(groups())

    def closure():
        optimizer.zero_grad()
        loss = ((matrix * scalar).sin() ** 2).sum()
        loss.backward()
        return loss

    for step in range(6):
        loss = optimizer.step(closure)
        optimizer.param_groups[0]["lr"] *= 0.9
        if step == 2:
            saved = copy.deepcopy(optimizer.state_dict())
            optimizer = make(groups())
            optimizer.load_state_dict(saved)
    print(loss.item(), matrix.detach()[0], scalar.item(), unused.item(), sorted(optimizer.state[matrix]))


run(lambda groups: optim.SGD(groups, 0.1))
run(lambda groups: optim.SGD(groups, 0.1, momentum=0.8, dampening=0.3, weight_decay=0.1, maximize=True))
run(lambda groups: optim.Adam(groups, 0.1, weight_decay=0.1))
run(lambda groups: optim.Adam(groups, 0.1, betas=(0.5, 0.6), amsgrad=True))
run(lambda groups: optim.AdamW(groups, 0.1, weight_decay=0.3))

weight = nn.Parameter(torch.ones(2))
print(optim.AdamW([weight]))
weight.grad = torch.tensor([3.0, -4.0])
print(nn.utils.clip_grad_norm_(weight, 2.0, "inf"), weight.grad)
nn.utils.clip_grad_value_([weight], 1.6)
print(weight.grad)
for wrong in (lambda: optim.SGD([], 0.1), lambda: optim.Adam([weight], -1.0), lambda: optim.SGD([weight * 2], 0.1)):
    try:
        wrong()
    except ValueError:
        print("refused")

schedulers = optim.lr_scheduler
for make in (
    lambda o: schedulers.StepLR(o, 2, 0.5), lambda o: schedulers.MultiStepLR(o, [1, 3]),
    lambda o: schedulers.ExponentialLR(o, 0.9), lambda o: schedulers.CosineAnnealingLR(o, 3, 0.01),
    lambda o: schedulers.LambdaLR(o, lambda step: min(1, (step + 1) / 3)),
):
    optimizer = optim.Adam([weight], 0.1)
    scheduler, rates = make(optimizer), []
    optimizer.step()
    held = optimizer.state[weight]["exp_avg"]
    for _ in range(6):
        optimizer.step()
        scheduler.step()
        rates.append(round(scheduler.get_last_lr()[0], 5))
    print(rates, held, weight.detach())
