"""Schedules for an optimiser's learning rates. Most scale the present rate, so that several can be combined."""
import math
from typing import Any


def _any(value): return _ops.static.forget(value)


class LRScheduler:
    optimizer: Any

    def __init__(self, optimizer, last_epoch: int = -1):
        self.optimizer = _any(optimizer)
        for group in self.optimizer.param_groups:
            if last_epoch != -1 and "initial_lr" not in group:
                raise KeyError("param 'initial_lr' is not specified in a group when resuming an optimizer")
            group.setdefault("initial_lr", group["lr"])
        self.base_lrs = [group["initial_lr"] for group in self.optimizer.param_groups]
        self.last_epoch = last_epoch
        self._last_lr = []
        self.step()

    def _scaled(self, factor): return [group["lr"] * factor for group in self.optimizer.param_groups]
    def get_lr(self): raise NotImplementedError
    def get_last_lr(self): return self._last_lr

    def state_dict(self):
        return _any({"last_epoch": self.last_epoch, "base_lrs": self.base_lrs, "_last_lr": self._last_lr})

    def load_state_dict(self, state_dict):
        self.last_epoch = int(state_dict["last_epoch"])
        self.base_lrs, self._last_lr = list(_any(state_dict["base_lrs"])), list(_any(state_dict["_last_lr"]))

    def step(self):
        self.last_epoch += 1
        self._last_lr = list(self.get_lr())
        for group, rate in zip(self.optimizer.param_groups, self._last_lr):
            group["lr"] = rate


class LambdaLR(LRScheduler):
    def __init__(self, optimizer, lr_lambda, last_epoch: int = -1):
        count = len(optimizer.param_groups)
        given = lr_lambda if isinstance(lr_lambda, (list, tuple)) else [lr_lambda] * count
        self.lr_lambdas = [_any(each) for each in given]
        if len(self.lr_lambdas) != count:
            raise ValueError(f"Expected {count} lr_lambdas, but got {len(self.lr_lambdas)}")
        super().__init__(optimizer, last_epoch)

    def get_lr(self): return [base * factor(self.last_epoch) for base, factor in zip(self.base_lrs, self.lr_lambdas)]


class StepLR(LRScheduler):
    def __init__(self, optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1):
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self):
        return self._scaled(self.gamma if self.last_epoch and self.last_epoch % self.step_size == 0 else 1)


class MultiStepLR(LRScheduler):
    def __init__(self, optimizer, milestones, gamma: float = 0.1, last_epoch: int = -1):
        self.milestones, self.gamma = list(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self): return self._scaled(self.gamma ** self.milestones.count(self.last_epoch))


class ExponentialLR(LRScheduler):
    def __init__(self, optimizer, gamma: float, last_epoch: int = -1):
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self): return self._scaled(self.gamma if self.last_epoch else 1)


class CosineAnnealingLR(LRScheduler):
    def __init__(self, optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1):
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def _height(self, epoch): return 1 + math.cos(math.pi * epoch / self.T_max)

    def get_lr(self):
        rates, epoch, low = self._scaled(1), self.last_epoch, self.eta_min
        if epoch == 0:
            return rates
        if (epoch - 1 - self.T_max) % (2 * self.T_max) == 0:  # From the bottom, where no factor would lift it.
            return [rate + (base - low) * (2 - self._height(1)) / 2 for rate, base in zip(rates, self.base_lrs)]
        return [self._height(epoch) / self._height(epoch - 1) * (rate - low) + low for rate in rates]
