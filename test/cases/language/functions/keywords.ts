import functools
import json


def layer(width: int, name: str = "fc", *, bias: bool = True, scale: float = 1.0) -> str:
    return f"{name.upper()}[{width + 1}] {bias} {scale}"


def passing(*args, **kwargs):
    return layer(*args, **kwargs)


def adding(**kwargs):
    kwargs.setdefault("name", "added")
    extra = kwargs.pop("extra", 0)
    return layer(**kwargs) + "!" * extra


def show(a, /, b=0, *rest, **named):
    return a, b, rest, named


def attempt(call):
    try:
        print(call())
    except TypeError:
        print("TypeError")


def main() -> None:
    options = {"width": 3, "name": "conv", "bias": False}
    print(options["name"].title(), options["width"] * 2, layer(**options), passing(1, scale=0.5), adding(width=1, extra=2))
    print(layer(**{**options, "width": 9}), layer(**dict(options, scale=2.5)), layer(**options.copy()))
    print(layer(*[4], **{"name": "a"}, **{"scale": 3.0}), layer(**json.loads('{"width": 7, "bias": false}')))
    print(show(1, a=2), show(*range(4), z=1), show(1, **{key: 0 for key in "bc"}))
    print(functools.partial(functools.partial(layer, bias=False), 2, scale=4.0)("p"))
    attempt(lambda: layer(1, **options))
    attempt(lambda: layer(**{"name": "x", "width": 1}, **{"name": "y"}))
    attempt(lambda: layer(**json.loads('{"width": 1, "depth": 2}')))
    attempt(lambda: layer(**json.loads("{}")))
    attempt(lambda: show(1, b=1, **{"b": 2}))
    attempt(lambda: show(1, z=1, **{"z": 2}))


main()
