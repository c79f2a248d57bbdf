import warnings


class Stale(UserWarning):
    pass


def old():
    warnings.warn("old() is going", DeprecationWarning, stacklevel=2)


def emit():
    for _ in range(2):
        warnings.warn("plain")
    warnings.warn("plain")
    warnings.warn(Stale("cache"))
    old()


for action in ("always", "default", "module", "ignore"):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter(action)
        emit()
    print(action, [(each.category.__name__, str(each.message), each.lineno) for each in caught])

with warnings.catch_warnings(record=True) as caught:
    warnings.filterwarnings("ignore", message="PLA")
    warnings.filterwarnings("error", category=DeprecationWarning, module="__main")
    try:
        emit()
    except DeprecationWarning as error:
        print("raised", error, len(caught))

with warnings.catch_warnings(action="error", category=UserWarning):
    try:
        warnings.warn("strict", Stale)
    except Warning as error:
        print(repr(error))

with warnings.catch_warnings(record=True) as caught:
    old()
    warnings.warn("later", PendingDeprecationWarning)
print([each.category.__name__ for each in caught])
warnings.warn("goes to standard error")
print(warnings.formatwarning("text", RuntimeWarning, "none.py", 3, " x = 1 "), end="")
