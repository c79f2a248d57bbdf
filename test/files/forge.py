"""Writes TorchScript archives without PyTorch, whole or with one thing wrong."""

import struct
import textwrap
import zipfile
from dataclasses import dataclass


@dataclass
class Raw:
    """Opcodes, as they are."""

    data: bytes


def named(name):
    module, _, own = name.rpartition(".")
    return Raw(f"c{module}\n{own}\n".encode())


def called(name, *arguments):
    return Raw(named(name).data + pickled(arguments) + b"R")


def instance(name, state):
    return Raw(named(name).data + b")\x81" + pickled(state) + b"b")


def tensor(sizes, strides, offset=0, key="0", count=4, kind="Float", device="cpu"):
    storage = Raw(pickled(("storage", named(f"torch.{kind}Storage"), key, device, count)) + b"Q")
    return called(
        "torch._utils._rebuild_tensor_v2", storage, offset, sizes, strides, False, called("collections.OrderedDict")
    )


def pickled(value):
    match value:
        case Raw(data):
            return data
        case None:
            return b"N"
        case bool():
            return b"\x88" if value else b"\x89"
        case int():
            return b"\x8a\x08" + struct.pack("<q", value)
        case float():
            return b"G" + struct.pack(">d", value)
        case str():
            return b"X" + struct.pack("<I", len(value.encode())) + value.encode()
        case tuple():
            return b"(" + b"".join(map(pickled, value)) + b"t"
        case list():
            return b"](" + b"".join(map(pickled, value)) + b"e"
    return b"}(" + b"".join(pickled(key) + pickled(item) for key, item in value.items()) + b"u"


def pickle_of(value):
    return b"\x80\x02" + pickled(value) + b"."


def class_text(body):
    return f"""class M(Module):
  __parameters__ = ["weight", ]
  __buffers__ = []
  weight : Tensor
  training : bool
  def forward(self: __torch__.M, x: Tensor) -> Any:
{textwrap.indent(textwrap.dedent(body).strip(), "    ")}
"""


def state(**attributes):
    return pickle_of(instance("__torch__.M", {"weight": tensor((4,), (1,)), "training": False} | attributes))


def records(body="return torch.mul(x, self.weight)"):
    """Of a module whose weight is [1, 2, 3, 4]."""
    return {
        "data.pkl": state(),
        "data/0": struct.pack("<4f", 1, 2, 3, 4),
        "code/__torch__.py": class_text(body),
        "constants.pkl": pickle_of(()),
        "version": "10\n",
    }


def debug_record(code, marked, file, first_line, source, shown):
    """Says that `marked` in the code stands for `shown` in the author's source."""
    lines = source.splitlines(keepends=True)
    place = ((list(range(1, len(lines) + 1)), 0, first_line), source.index(shown), source.index(shown) + len(shown))
    return pickle_of(("FORMAT_WITH_STRING_TABLE", (file, *lines), ((code.index(marked), place, 0),)))


def write(path, contents, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in contents.items():
            if content is not None:
                archive.writestr(f"top/{name}", content)
