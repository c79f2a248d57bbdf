"""Adam, with weight decay in the gradient or apart from it."""
from .._creation import tensor, zeros_like
from .._tensor import Tensor
from .optimizer import Optimizer, _any, _check_at_least_zero, _loss_of, _replace, _shaped, _tensor, _vector


def _stepped(value, gradient, mean, square, peak, size, spread, shrink, beta1, beta2, eps, decay, maximize):
    slope = -gradient if maximize else gradient
    if decay != 0:
        slope = slope + value * decay
    mean = mean + (slope - mean) * (1 - beta1)
    square = square * beta2 + slope * slope * (1 - beta2)
    greatest = square if peak is None else peak.maximum(square)
    return value * shrink - mean / (greatest.sqrt() / spread + eps) * size, mean, square, greatest


class Adam(Optimizer):
    def __init__(
        self, params, lr: Tensor | int | float = 1e-3, betas: tuple | list = (0.9, 0.999), eps: float = 1e-8,
        weight_decay: int | float = 0, amsgrad: bool = False, *, foreach: bool | None = None, maximize: bool = False,
        fused: bool | None = None, decoupled_weight_decay: bool = False,
    ):
        _check_at_least_zero(lr, "learning rate")
        _check_at_least_zero(eps, "epsilon value")
        _check_at_least_zero(weight_decay, "weight_decay value")
        for at in range(2):
            if not 0 <= betas[at] < 1:
                raise ValueError(f"Invalid beta parameter at index {at}: {betas[at]}")
        super().__init__(params, _any({
            "lr": lr, "betas": tuple(betas), "eps": eps, "weight_decay": weight_decay, "amsgrad": amsgrad,
            "maximize": maximize, "foreach": foreach, "capturable": False, "differentiable": False, "fused": fused,
            "decoupled_weight_decay": decoupled_weight_decay,
        }))

    def step(self, closure=None):
        loss = _loss_of(closure)
        for group in self.param_groups:
            rate, decay = float(group["lr"]), float(group["weight_decay"])
            is_apart = bool(group["decoupled_weight_decay"])
            settings = (
                1 - rate * decay if is_apart else 1.0, float(group["betas"][0]), float(group["betas"][1]),
                float(group["eps"]), 0.0 if is_apart else decay, bool(group["maximize"]),
            )
            for parameter in group["params"]:
                if parameter.grad is not None:
                    self._update(_tensor(parameter), rate, bool(group["amsgrad"]), settings)
        return loss

    def _update(self, parameter, rate, keeps_peak, settings):
        state = self.state[parameter]
        if not state:
            state["step"] = tensor(0.0)
            for name in ("exp_avg", "exp_avg_sq", "max_exp_avg_sq")[:3 if keeps_peak else 2]:
                state[name] = zeros_like(parameter)
        count = float(_tensor(state["step"]).add_(1))
        value, mean, square, peak = _stepped(
            _vector(parameter), _vector(parameter.grad), _vector(state["exp_avg"]), _vector(state["exp_avg_sq"]),
            _vector(state["max_exp_avg_sq"]) if keeps_peak else None, rate / (1 - settings[1] ** count),
            (1 - settings[2] ** count) ** 0.5, *settings,
        )
        parameter.detach().copy_(_shaped(value, parameter))
        _replace(state["exp_avg"], mean)
        _replace(state["exp_avg_sq"], square)
        if keeps_peak:
            _replace(state["max_exp_avg_sq"], peak)


class AdamW(Adam):
    def __init__(
        self, params, lr: Tensor | int | float = 1e-3, betas: tuple | list = (0.9, 0.999), eps: float = 1e-8,
        weight_decay: int | float = 1e-2, amsgrad: bool = False, *, maximize: bool = False, foreach: bool | None = None,
        fused: bool | None = None,
    ):
        super().__init__(
            params, lr, betas, eps, weight_decay, amsgrad, foreach=foreach, maximize=maximize, fused=fused,
            decoupled_weight_decay=True,
        )
