"""torch.Size."""


def _size_if_ints(items):
    return _ops.static.derive(Size, items) if all([isinstance(item, int) for item in items]) else items


class Size(tuple):
    @staticmethod
    def _create_(sizes=(), /): return _ops.static.derive(Size, tuple([size.__index__() for size in sizes]))

    def __repr__(self): return f"torch.Size({list(self)})"
    def __add__(self, other: tuple): return _size_if_ints(_ops.tuple.concat(self, other))
    def __radd__(self, other: tuple): return _size_if_ints(_ops.tuple.concat(other, self))
    def __mul__(self, times: int): return Size(list(self) * times)

    def __getitem__(self, index):
        part = super().__getitem__(index)
        return _ops.static.derive(Size, part) if isinstance(index, slice) else part

    def numel(self):
        count = 1
        for size in self:
            count *= size
        return count

    __rmul__ = __mul__
