"""A chunked binary archive with CRC-32 checks, run-length coding and a trailing index, kept in a temp directory."""
import os
import struct
import tempfile
from contextlib import suppress
from enum import IntEnum
from itertools import groupby
from pathlib import Path

MAGIC = b"\x89ARC"
HEADER = struct.Struct("<4sHH")
CHUNK = struct.Struct(">BHI")
FOOTER = struct.Struct("<QI")


class Codec(IntEnum):
    RAW = 0
    RLE = 1


class ArchiveError(Exception):
    pass


class CorruptChunk(ArchiveError):
    def __init__(self, member, offset):
        super().__init__(f"{member}: bad checksum in chunk at {offset:#06x}")
        self.offset = offset


def _crc_entry(n):
    for _ in range(8):
        n = 0xEDB88320 ^ (n >> 1) if n & 1 else n >> 1
    return n


CRC_TABLE = [_crc_entry(n) for n in range(256)]


def crc32(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = CRC_TABLE[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return ~crc & 0xFFFFFFFF


def rle_encode(data):
    out = bytearray()
    for value, run in groupby(data):
        full, rest = divmod(sum(1 for _ in run), 255)
        out += bytes((255, value)) * full
        if rest:
            out.extend((rest, value))
    return bytes(out)


def rle_decode(data):
    return b"".join(bytes([value]) * count for count, value in zip(data[::2], data[1::2]))


class Writer:
    def __init__(self, path, chunk_size=512):
        self.file = open(path, "wb")
        self.chunk_size = chunk_size
        self.index = []
        self.file.write(HEADER.pack(MAGIC, 1, chunk_size))

    def __enter__(self):
        return self

    def __exit__(self, exc_type, exc, tb):
        try:
            if exc_type is None:
                start = self.file.tell()
                for name, offset, size in self.index:
                    raw = name.encode()
                    self.file.write(struct.pack(f"<B{len(raw)}sII", len(raw), raw, offset, size))
                self.file.write(FOOTER.pack(start, len(self.index)))
        finally:
            self.file.close()

    def add(self, name, data):
        if isinstance(data, str):
            data = data.encode("utf-8")
        self.index.append((name, self.file.tell(), len(data)))
        for start in range(0, len(data), self.chunk_size):
            block = data[start:start + self.chunk_size]
            packed = rle_encode(block)
            codec, payload = (Codec.RLE, packed) if len(packed) < len(block) else (Codec.RAW, block)
            self.file.write(CHUNK.pack(codec, len(payload), crc32(block)) + payload)


class Reader:
    def __init__(self, path):
        self.path = path
        self.members = {}
        with open(path, "rb") as f:
            magic, self.version, self.chunk_size = HEADER.unpack(f.read(HEADER.size))
            if magic != MAGIC:
                raise ArchiveError(f"not an archive (starts with {magic.hex(' ')})")
            f.seek(-FOOTER.size, 2)
            start, count = FOOTER.unpack(f.read())
            f.seek(start)
            for _ in range(count):
                name = f.read(f.read(1)[0]).decode()
                self.members[name] = struct.unpack("<II", f.read(8))

    def chunks(self, name):
        offset, remaining = self.members[name]
        with open(self.path, "rb") as f:
            f.seek(offset)
            while remaining > 0:
                where = f.tell()
                tag, length, checksum = CHUNK.unpack(f.read(CHUNK.size))
                block = rle_decode(f.read(length)) if tag == Codec.RLE else f.read(length)
                if crc32(block) != checksum:
                    raise CorruptChunk(name, where)
                remaining -= len(block)
                yield Codec(tag), block

    def __getitem__(self, name):
        return b"".join(block for _, block in self.chunks(name))


def main():
    print(f"crc check value {crc32(b'123456789'):08X}")
    with tempfile.TemporaryDirectory() as tmp:
        path = Path(tmp) / "bundle.arc"
        with Writer(path) as archive:
            archive.add("notes/résumé.txt", "naïve text does not compress\n" * 20)
            archive.add("sparse.bin", bytes(900) + b"\xff" * 124 + bytes(range(200)))
            archive.add("samples.f32", struct.pack("<6f", *(i / 4 - 0.5 for i in range(6))))
            archive.add("empty", b"")
        reader = Reader(path)
        print(path.name, os.path.getsize(path), "bytes, version", reader.version)
        for name, (offset, size) in reader.members.items():
            codecs = [codec.name for codec, _ in reader.chunks(name)]
            print(f"  {name:<18}{offset:>6}{size:>6}  {os.path.splitext(name)[1] or '-':<5}{codecs}")
        print(reader["notes/résumé.txt"].decode().splitlines()[-1])
        print([x for (x,) in struct.iter_unpack("<f", reader["samples.f32"])])

        blob = bytearray(path.read_bytes())
        for row in range(0, 48, 16):
            line = blob[row:row + 16]
            print(f"{row:04x}  {line.hex(' ', 2)}  {''.join(chr(b) if 32 <= b < 127 else '.' for b in line)}")
        blob[reader.members["sparse.bin"][0] + CHUNK.size + 1] ^= 0x40
        damaged = path.with_suffix(".bad")
        for content in (blob, b"plain text file", b"abc"):
            damaged.write_bytes(content)
            try:
                Reader(damaged)["sparse.bin"]
            except ArchiveError as e:
                print(type(e).__name__, "-", e)
            except struct.error:
                print("truncated header")
        for _ in range(2):
            with suppress(FileNotFoundError):
                os.remove(damaged)
                print("removed", damaged.name)
    print("cleaned up:", not path.exists())


if __name__ == "__main__":
    main()
