"""Gradient descent, with momentum."""
from .._tensor import Tensor
from .optimizer import Optimizer, _any, _check_at_least_zero, _loss_of, _replace, _shaped, _tensor, _vector


def _stepped(value, gradient, velocity, rate, momentum, dampening, decay, nesterov, maximize):
    slope = -gradient if maximize else gradient
    if decay != 0:
        slope = slope + value * decay
    if momentum == 0:
        return value - slope * rate, None
    faster = slope.clone() if velocity is None else velocity * momentum + slope * (1 - dampening)
    return value - (slope + faster * momentum if nesterov else faster) * rate, faster


class SGD(Optimizer):
    def __init__(
        self, params, lr: Tensor | int | float = 1e-3, momentum: int | float = 0, dampening: int | float = 0,
        weight_decay: int | float = 0, nesterov: bool = False, *, maximize: bool = False, foreach: bool | None = None,
        fused: bool | None = None,
    ):
        _check_at_least_zero(lr, "learning rate")
        _check_at_least_zero(momentum, "momentum value")
        _check_at_least_zero(weight_decay, "weight_decay value")
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("Nesterov momentum requires a momentum and zero dampening")
        super().__init__(params, _any({
            "lr": lr, "momentum": momentum, "dampening": dampening, "weight_decay": weight_decay, "nesterov": nesterov,
            "maximize": maximize, "foreach": foreach, "differentiable": False, "fused": fused,
        }))

    def step(self, closure=None):
        loss = _loss_of(closure)
        for group in self.param_groups:
            settings = (
                float(group["lr"]), float(group["momentum"]), float(group["dampening"]), float(group["weight_decay"]),
                bool(group["nesterov"]), bool(group["maximize"]),
            )
            for parameter in group["params"]:
                if parameter.grad is not None:
                    self._update(_tensor(parameter), settings)
        return loss

    def _update(self, parameter, settings):
        velocity = self.state[parameter].get("momentum_buffer") if parameter in self.state else None
        value, faster = _stepped(
            _vector(parameter), _vector(parameter.grad), None if velocity is None else _vector(velocity), *settings
        )
        parameter.detach().copy_(_shaped(value, parameter))
        if faster is not None and velocity is not None:
            _replace(velocity, faster)
        elif faster is not None:
            self.state[parameter]["momentum_buffer"] = _shaped(faster, parameter)
