"""Canonical Huffman coding of byte strings, with bit-level streams and a self-describing header."""
from __future__ import annotations

import heapq
import math
import struct
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self


class DecodeError(ValueError):
    """The input is not a valid stream."""


@dataclass
class Node:
    weight: int
    lowest: int
    left: Node | None = None
    right: Node | None = None

    def __lt__(self, other: Node) -> bool:
        return (self.weight, self.lowest) < (other.weight, other.lowest)

    def depths(self, depth: int = 0) -> Iterator[tuple[int, int]]:
        if self.left is None or self.right is None:
            yield self.lowest, max(depth, 1)
            return
        yield from self.left.depths(depth + 1)
        yield from self.right.depths(depth + 1)


class Code(NamedTuple):
    bits: int
    length: int

    def __str__(self) -> str:
        return format(self.bits, f"0{self.length}b")


class BitWriter:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._pending = 0
        self._count = 0

    def write(self, bits: int, length: int) -> Self:
        self._pending = self._pending << length | bits
        self._count += length
        while self._count >= 8:
            self._count -= 8
            self._buffer.append(self._pending >> self._count)
            self._pending &= (1 << self._count) - 1
        return self

    def finish(self) -> bytes:
        return bytes(self.write(0, -self._count % 8)._buffer)


class BitReader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 0

    def __iter__(self) -> BitReader:
        return self

    def __next__(self) -> int:
        index, offset = divmod(self._position, 8)
        if index >= len(self._data):
            raise StopIteration
        self._position += 1
        return self._data[index] >> (7 - offset) & 1


class Codebook:
    def __init__(self, lengths: Mapping[int, int]) -> None:
        self.codes: dict[int, Code] = {}
        bits = previous = 0
        for length, symbol in sorted((n, s) for s, n in lengths.items()):
            bits <<= length - previous
            self.codes[symbol] = Code(bits, length)
            bits, previous = bits + 1, length

    @classmethod
    def fit(cls, data: bytes) -> Self:
        heap = [Node(count, symbol) for symbol, count in Counter(data).items()]
        heapq.heapify(heap)
        while len(heap) > 1:
            a = heapq.heappop(heap)
            b = heap[0]
            heapq.heapreplace(heap, Node(a.weight + b.weight, min(a.lowest, b.lowest), a, b))
        return cls(dict(heap[0].depths()) if heap else {})

    @cached_property
    def symbols(self) -> dict[Code, int]:
        return {code: symbol for symbol, code in self.codes.items()}

    def read_symbol(self, reader: BitReader) -> int:
        bits = 0
        for length, bit in enumerate(reader, 1):
            bits = bits * 2 + bit
            symbol = self.symbols.get(Code(bits, length))
            if symbol is not None:
                return symbol
        raise DecodeError("stream ends inside a code")


def compress(data: bytes) -> bytes:
    book = Codebook.fit(data)
    writer = BitWriter()
    for symbol, code in book.codes.items():
        writer.write(symbol, 8).write(code.length, 8)
    for byte in data:
        writer.write(*book.codes[byte])
    return b"HF" + struct.pack("!IH", len(data), len(book.codes)) + writer.finish()


def decompress(blob: bytes) -> bytes:
    if not blob.startswith(b"HF"):
        raise DecodeError(f"bad signature {blob[:2]!r}")
    size, entries = struct.unpack_from("!IH", blob, 2)
    end = 8 + 2 * entries
    book = Codebook({blob[i]: blob[i + 1] for i in range(8, end, 2)})
    reader = BitReader(blob[end:])
    return bytes(book.read_symbol(reader) for _ in range(size))


def entropy(data: bytes) -> float:
    return sum((n / len(data) * math.log2(len(data) / n) for n in Counter(data).values()), 0.0)


def main() -> None:
    word = b"abracadabra alakazam"
    for symbol, code in Codebook.fit(word).codes.items():
        print(f"{chr(symbol)!r} x{word.count(symbol)} {code}")
    print(compress(word).hex())
    samples: dict[str, bytes] = {
        "prose": b"it was the best of codes, it was the worst of codes; " * 30,
        "greek": ("αβγ δέλτα " * 40).encode(),
        "skewed": bytes((i & -i).bit_length() for i in range(1, 2048)),
        "uniform": bytes(range(256)) * 2,
        "constant": b"\0" * 300,
        "empty": b"",
    }
    for name, data in samples.items():
        packed = compress(data)
        ratio = f"{len(packed) / len(data):.0%}" if data else "n/a"
        print(f"{name:10}{len(data):5} ->{len(packed):5} {ratio:>5}  H={entropy(data):.3f}", decompress(packed) == data)
    for broken in (compress(word)[:-2], bytes.fromhex("1f8b 0800")):
        try:
            decompress(broken)
        except DecodeError as error:
            print("error:", error)


if __name__ == "__main__":
    main()
