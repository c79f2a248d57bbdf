// bytes and bytearray. An operand of type T is one of the two, and the result is of the same kind.
#include "runtime/bytes.h"

#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/arithmetic.h"
#include "runtime/format.h"
#include "runtime/text/casing.h"
#include "runtime/text/codecs.h"
#include "runtime/text/pieces.h"
#include "runtime/text/unicode.h"

namespace taper::ir {
namespace {

using rt::Bytes;
using rt::ErrorKind;
using rt::Tag;
using rt::Value;
using Pieces = rt::Pieces<rt::ByteAlphabet>;
using Text = std::string_view;

constexpr Effects kCopies = kRaises | kReads | kAllocates;

Text dataOf(const Value& value) {
  if (!rt::isBinary(value))
    rt::raise(ErrorKind::TypeError, "a bytes-like object is required, not '{}'", rt::typeName(value));
  return value.as<Bytes>().data;
}

std::optional<Text> dataOrNone(const Value& value) {
  return value.is(Tag::None) ? std::nullopt : std::optional(dataOf(value));
}

Value like(const Value& model, std::string data) { return Bytes::make(std::move(data), model.tag()); }

auto makerLike(const Value& model) {
  return [&model](Text data) { return like(model, std::string(data)); };
}

char toByte(const Value& item) {
  const Value& number = rt::underlying(item);
  if (!number.isIntegral())
    rt::raise(ErrorKind::TypeError, "'{}' object cannot be interpreted as an integer", rt::typeName(item));
  if (number.asInt() < 0 || number.asInt() > 0xFF) rt::raise(ErrorKind::ValueError, "byte must be in range(0, 256)");
  return static_cast<char>(number.asInt());
}

// A search may be for one byte, given as an int.
std::string partOf(const Value& part) {
  return part.isIntegral() ? std::string(1, toByte(part)) : std::string(dataOf(part));
}

std::optional<Text> windowOf(Text data, const Value& start, const Value& end) {
  const rt::Window window(start, end, std::ssize(data));
  return window.exists() ? std::optional(data.substr(window.start, window.end - window.start)) : std::nullopt;
}

std::string slice(Text data, const rt::Slice& range) {
  if (range.step == 1) return std::string(data.substr(range.start, range.count));
  std::string out;
  for (Int index = 0; index < range.count; ++index) out += data[range.start + index * range.step];
  return out;
}

// Assigning nothing to an extended slice deletes it.
void replaceSlice(std::string& data, const rt::Slice& range, const std::string& replacement) {
  if (range.step == 1) {
    data.replace(range.start, range.count, replacement);
  } else if (replacement.empty()) {
    std::string kept;
    for (Int index = 0; index < std::ssize(data); ++index) {
      const Int steps = (index - range.start) / range.step;
      if (steps < 0 || steps >= range.count || range.start + steps * range.step != index) kept += data[index];
    }
    data = std::move(kept);
  } else if (std::ssize(replacement) == range.count) {
    for (Int index = 0; index < range.count; ++index) data[range.start + index * range.step] = replacement[index];
  } else {
    rt::raise(ErrorKind::ValueError, "attempt to assign bytes of size {} to extended slice of size {}",
              replacement.size(), range.count);
  }
}

// A negative group size counts from the left.
std::string toHex(Text data, Text separator, Int groupSize) {
  std::string out;
  for (Int index = 0; index < std::ssize(data); ++index) {
    if (index > 0 && groupSize != 0 && (groupSize < 0 ? index : std::ssize(data) - index) % groupSize == 0)
      out += separator;
    for (const int shift : {4, 0}) out += "0123456789abcdef"[data[index] >> shift & 0xF];
  }
  return out;
}

std::string fromHex(Text text) {
  std::string out;
  for (Text rest = text; !(rest = Pieces::dropWhile(rest, rt::ByteAlphabet::isSpace)).empty(); rest.remove_prefix(2)) {
    const int high = rt::hexDigitValue(rest[0]);
    const int low = rest.size() > 1 ? rt::hexDigitValue(rest[1]) : -1;
    if (high < 0 || low < 0) {
      rt::raise(ErrorKind::ValueError, "non-hexadecimal number found in fromhex() arg at position {}",
                text.size() - rest.size() + (high < 0 ? 0 : 1));
    }
    out += static_cast<char>(high * 16 + low);
  }
  return out;
}

std::string fromInt(Int number, Int size, bool bigEndian, bool isSigned) {
  if (size < 0) rt::raise(ErrorKind::ValueError, "length argument must be non-negative");
  if (number < 0 && !isSigned) rt::raise(ErrorKind::OverflowError, "can't convert negative int to unsigned");
  const Int bits = std::bit_width(static_cast<std::uint64_t>(number < 0 ? ~number : number));
  if ((bits + (isSigned && bits > 0 ? 1 : 0) + 7) / 8 > size)
    rt::raise(ErrorKind::OverflowError, "int too big to convert");
  std::string out;
  out.reserve(size);
  for (; size > 0; --size, number >>= 8) out += static_cast<char>(number);
  if (bigEndian) std::ranges::reverse(out);
  return out;
}

Int toInt(Text data, bool bigEndian, bool isSigned) {
  Int number = 0;
  for (std::size_t index = 0; index < data.size(); ++index) {
    const int byte = data[bigEndian ? index : data.size() - 1 - index] & 0xFF;
    number = rt::add(rt::multiply(number, 256), index == 0 && isSigned && byte >= 0x80 ? byte - 256 : byte);
  }
  return number;
}

void addSequenceOps(Registry& ops) {
  define(ops, "bytes.length(data: bytes | bytearray) -> int", kReads, [](Bytes& bytes) { return bytes.data.size(); });
  define(ops, "bytes.get(data: bytes | bytearray, index: int) -> int", kRaises | kReads, [](Bytes& bytes, Int index) {
    return bytes.data[rt::checkIndex(index, std::ssize(bytes.data), "bytes")] & 0xFF;
  });
  define(ops, "bytes.slice(data: T, start: object, stop: object, step: object) -> T", kCopies,
         [](const Value& data, const Value& start, const Value& stop, const Value& step) {
           return like(data, slice(dataOf(data), rt::Slice::resolve(start, stop, step, std::ssize(dataOf(data)))));
         });
  define(ops, "bytes.concat(data: T, more: bytes | bytearray) -> T", kCopies,
         [](const Value& data, Bytes& more) { return like(data, std::string(dataOf(data)) + more.data); });
  define(ops, "bytes.repeat(data: T, times: int) -> T", kCopies,
         [](const Value& data, Int times) { return like(data, rt::repeatText(dataOf(data), times)); });
  define(ops, "bytes.frozen(data: bytes | bytearray) -> bytes", kReads,
         [](const Value& data) { return data.is(Tag::Bytes) ? data : Bytes::make(data.as<Bytes>().data); });
  define(ops, "bytes.thawed(data: bytes | bytearray) -> bytearray", kReads | kAllocates,
         [](Bytes& bytes) { return Bytes::make(bytes.data, Tag::ByteArray); });
  define(ops, "bytes.from_list(items: list[T]) -> bytes", kRaises | kReads, [](rt::List& items) {
    std::string out;
    for (Int index = 0; index < items.size(); ++index) out += toByte(items.at(index));
    return Bytes::make(std::move(out));
  });
  define(ops, "bytes.set(data: bytearray, index: int, byte: int) -> None", kRaises | kWrites,
         [](Bytes& bytes, Int index, const Value& byte) {
           bytes.data[rt::checkIndex(index, std::ssize(bytes.data), "bytearray")] = toByte(byte);
         });
  define(ops, "bytes.append(data: bytearray, more: int | bytes | bytearray) -> None", kRaises | kReads | kWrites,
         [](Bytes& bytes, const Value& more) { bytes.data += partOf(more); });
  define(ops, "bytes.set_slice(data: bytearray, start: object, stop: object, step: object, new: bytes) -> None",
         kRaises | kWrites, [](Bytes& bytes, const Value& start, const Value& stop, const Value& step, Bytes& items) {
           replaceSlice(bytes.data, rt::Slice::resolve(start, stop, step, std::ssize(bytes.data)), items.data);
         });
}

void addSearchOps(Registry& ops) {
  define(ops, "bytes.find(data: object, part: object, start: int | None, end: int | None, last: bool) -> int",
         kRaises | kReads, [](const Value& data, const Value& sought, const Value& start, const Value& end, bool last) {
           const std::string part = partOf(sought);
           const std::optional<Text> window = windowOf(dataOf(data), start, end);
           const std::size_t at = !window ? Text::npos : last ? window->rfind(part) : rt::findPart(*window, part);
           return at == Text::npos ? -1 : window->data() - dataOf(data).data() + static_cast<Int>(at);
         });
  define(ops, "bytes.count(data: object, part: object, start: int | None, end: int | None) -> int", kRaises | kReads,
         [](const Value& data, const Value& part, const Value& start, const Value& end) {
           const std::optional<Text> window = windowOf(dataOf(data), start, end);
           return window ? Pieces::count(*window, partOf(part)) : 0;
         });
  define(ops, "bytes.has_affix(data: object, part: object, start: int | None, end: int | None, last: bool) -> bool",
         kRaises | kReads, [](const Value& data, const Value& part, const Value& start, const Value& end, bool last) {
           const std::optional<Text> window = windowOf(dataOf(data), start, end);
           return window && (last ? window->ends_with(dataOf(part)) : window->starts_with(dataOf(part)));
         });
  define(ops, "bytes.replace(data: T, old: bytes | bytearray, new: bytes | bytearray, limit: int) -> T", kCopies,
         [](const Value& data, Bytes& old, Bytes& replacement, Int limit) {
           return like(data, Pieces::replace(dataOf(data), old.data, replacement.data, limit));
         });
  define(ops, "bytes.strip(data: T, stripped: object, left: bool, right: bool) -> T", kCopies,
         [](const Value& data, const Value& stripped, bool left, bool right) {
           return makerLike(data)(Pieces::strip(dataOf(data), dataOrNone(stripped), left, right));
         });
  define(ops, "bytes.split(data: T, separator: object, limit: int, last: bool) -> list[T]", kCopies,
         [](const Value& data, const Value& separator, Int limit, bool last) {
           return last ? Pieces::splitFromEnd(dataOf(data), dataOrNone(separator), limit, makerLike(data))
                       : Pieces::split(dataOf(data), dataOrNone(separator), limit, makerLike(data));
         });
  define(ops, "bytes.split_lines(data: T, keeps_ends: int) -> list[T]", kCopies, [](const Value& data, Int keepsEnds) {
    return Pieces::splitLines(dataOf(data), keepsEnds != 0, makerLike(data));
  });
  define(ops, "bytes.join(separator: T, parts: list[K]) -> T", kCopies, [](const Value& separator, rt::List& parts) {
    std::string out;
    for (Int index = 0; index < parts.size(); ++index)
      out.append(index == 0 ? "" : dataOf(separator)).append(dataOf(parts.at(index)));
    return like(separator, std::move(out));
  });
}

void addConversionOps(Registry& ops) {
  define(ops, "bytes.recase(data: T, casing: int) -> T", kCopies,
         [](const Value& data, rt::Casing casing) { return like(data, rt::recaseAscii(dataOf(data), casing)); });
  define(ops, "bytes.expand_tabs(data: T, size: int) -> T", kCopies,
         [](const Value& data, Int size) { return like(data, Pieces::expandTabs(dataOf(data), size)); });
  define(ops, "bytes.translate(data: T, table: object, deleted: bytes | bytearray) -> T", kCopies,
         [](const Value& data, const Value& mapping, Bytes& deleted) {
           const std::optional<Text> table = dataOrNone(mapping);
           if (table && table->size() != 256) rt::raise(ErrorKind::ValueError, "translation table must be 256 long");
           std::string out;
           for (const char byte : dataOf(data)) {
             if (deleted.data.find(byte) == Text::npos) out += table ? (*table)[byte & 0xFF] : byte;
           }
           return like(data, std::move(out));
         });
  define(ops, "bytes.format_percent(pattern: T, arguments: object) -> T", kCopies | kCallsScript,
         [](const Value& pattern, const Value& arguments) {
           return like(pattern, rt::formatPercentBytes(dataOf(pattern), arguments));
         });
  define(ops, "bytes.to_hex(data: bytes | bytearray, separator: str, group_size: int) -> str", kReads,
         [](Bytes& bytes, Text separator, Int groupSize) { return toHex(bytes.data, separator, groupSize); });
  define(ops, "bytes.from_hex(text: str) -> bytes", kRaises, [](Text text) { return Bytes::make(fromHex(text)); });
  define(ops, "bytes.from_int(number: int, size: int, big_endian: bool, signed: bool) -> bytes", kRaises,
         [](Int number, Int size, bool bigEndian, bool isSigned) {
           return Bytes::make(fromInt(number, size, bigEndian, isSigned));
         });
  define(ops, "bytes.to_int(data: bytes, big_endian: bool, signed: bool) -> int", kRaises,
         [](Bytes& bytes, bool bigEndian, bool isSigned) { return toInt(bytes.data, bigEndian, isSigned); });
  define(ops, "bytes.encode(text: str, encoding: str, errors: str) -> bytes", kRaises,
         [](Text text, Text encoding, Text errors) {
           const auto codec = rt::Codec::named(encoding);
           return Bytes::make(codec.encode(text, errors).insert(0, codec.mark()));
         });
  define(ops, "bytes.decode(data: bytes | bytearray, encoding: str, errors: str) -> str", kRaises | kReads,
         [](Bytes& bytes, Text encoding, Text errors) {
           auto codec = rt::Codec::named(encoding);
           const std::size_t start = codec.readMark(bytes.data);
           return codec.decode(Text(bytes.data).substr(start), errors);
         });
}

}  // namespace

void addBytesOps(Registry& ops) {
  addSequenceOps(ops);
  addSearchOps(ops);
  addConversionOps(ops);
}

}  // namespace taper::ir
