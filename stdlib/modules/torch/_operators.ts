"""`torch.ops`: the operators that the embedding program has registered, and the library's by their registered names."""


class _Operator:
    def __init__(self, name): self._name = name
    def __repr__(self): return f"<operator {self._name}>"
    def __call__(self, *arguments): return _ops.host.call_operator(self._name, _ops.static.forget(arguments))

    @property
    def default(self): return self


class _Namespace:
    def __init__(self, name): self._name = name

    def __getattr__(self, name: str):
        import torch
        import torchvision

        if self._name == "aten" or self._name == "torchvision":
            return getattr(_ops.static.forget(torch if self._name == "aten" else torchvision.ops), name)
        if not _ops.host.has_operator(f"{self._name}::{name}"):
            raise AttributeError(f"no operator '{self._name}::{name}' is registered")
        return _ops.static.forget(_Operator(f"{self._name}::{name}"))


class _Namespaces:
    def __getattr__(self, name: str): return _Namespace(name)


ops = _Namespaces()
