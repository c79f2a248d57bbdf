// Packing values into bytes. A ValueError from here is what the module calls `struct.error`.
#include <algorithm>
#include <cmath>

#include "ir/bind.h"
#include "runtime/arithmetic.h"
#include "runtime/bytes.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/tensor/dtype.h"
#include "stdlib/native/bindings.h"

namespace taper::stdlib {
namespace {

using ir::Int;
using rt::ErrorKind;
using rt::Tag;
using rt::Value;
using Text = std::string_view;

struct Field {
  char code;
  Int offset;
  Int size;
  Int repeats;
};

Int sizeOf(char code, bool isNative) {
  const auto isOneOf = [&](Text codes) { return codes.find(code) != Text::npos; };
  if (isOneOf("xcbB?sp")) return 1;
  if (isOneOf("hHe")) return 2;
  if (isOneOf("qQd") || (isNative && isOneOf("lLnNP"))) return 8;
  if (isOneOf("iIlLf")) return 4;
  rt::raise(ErrorKind::ValueError, "bad char in struct format");
}

struct Layout {
  explicit Layout(Text format) : isBigEndian(format.starts_with('>') || format.starts_with('!')) {
    const bool hasOrder = format.find_first_of("@=<>!") == 0;
    const bool isNative = !hasOrder || format.starts_with('@');
    std::optional<Int> count;
    for (const char code : format.substr(hasOrder ? 1 : 0)) {
      if (code >= '0' && code <= '9') {
        count = checked(count.value_or(0), 10, code - '0');
      } else if (count || !rt::isSpace(code & 0xFF)) {
        add(code, std::exchange(count, std::nullopt).value_or(1), isNative);
      }
    }
    if (count) rt::raise(ErrorKind::ValueError, "repeat count given without format specifier");
  }

  std::vector<Field> fields;
  Int size = 0;
  Int valueCount = 0;
  bool isBigEndian;

 private:
  static Int checked(Int count, Int unit, Int more) {
    if (count > (INT64_MAX / 2 - more) / unit) rt::raise(ErrorKind::ValueError, "total struct size too long");
    return count * unit + more;
  }

  void add(char code, Int count, bool isAligned) {
    const Int unit = sizeOf(code, isAligned);
    const Int offset = isAligned ? (size + unit - 1) / unit * unit : size;
    size = checked(count, unit, offset);
    if (code == 'x') return;
    fields.push_back(code == 's' || code == 'p' ? Field{code, offset, count, 1} : Field{code, offset, unit, count});
    valueCount += fields.back().repeats;
  }
};

// Rounds once. Going through float would round twice.
std::uint64_t halfBits(double value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  const int lastPlace = std::max(exponent, -13) - 11;
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -lastPlace)), lastPlace);
  if (std::isfinite(value) && std::abs(rounded) > 65504) rt::raise(ErrorKind::OverflowError, "float too large to pack");
  return rt::Float16::of(static_cast<float>(rounded)).bits;
}

std::uint64_t floatBits(char code, const Value& value) {
  if (!value.isNumber()) rt::raise(ErrorKind::ValueError, "required argument is not a float");
  const double real = value.isIntegral() ? static_cast<double>(value.asInt()) : value.asFloat();
  if (code != 'f') return code == 'e' ? halfBits(real) : std::bit_cast<std::uint64_t>(real);
  const auto single = static_cast<float>(real);
  if (std::isinf(single) && !std::isinf(real)) rt::raise(ErrorKind::OverflowError, "float too large to pack");
  return std::bit_cast<std::uint32_t>(single);
}

bool isSigned(const Field& field) { return field.code >= 'a'; }

std::uint64_t bitsOf(const Field& field, const Value& value) {
  if (field.code == 'e' || field.code == 'f' || field.code == 'd') return floatBits(field.code, value);
  if (field.code == '?' && value.is(Tag::None)) return 0;
  if (field.code == '?' && value.is(Tag::Float)) return value.asFloat() != 0 ? 1 : 0;
  if (!value.isIntegral()) rt::raise(ErrorKind::ValueError, "required argument is not an integer");
  if (field.code == '?') return value.asBool() ? 1 : 0;
  const Int most = INT64_MAX >> std::max<Int>(0, 64 - 8 * field.size - (isSigned(field) ? 0 : 1));
  const Int least = isSigned(field) ? -most - 1 : 0;
  if (value.asInt() < least || value.asInt() > most)
    rt::raise(ErrorKind::ValueError, "'{}' format requires {} <= number <= {}", field.code, least, most);
  return value.asInt();
}

void packBytes(const Field& field, const Value& value, char* out) {
  if (!rt::isBinary(value) || (field.code == 'c' && value.as<rt::Bytes>().data.size() != 1))
    rt::raise(ErrorKind::ValueError, "argument for '{}' must be a bytes object that fits it", field.code);
  const std::string& data = value.as<rt::Bytes>().data;
  if (field.code != 'p') {
    data.copy(out, field.size);
  } else if (field.size > 0) {
    *out = static_cast<char>(std::min<std::size_t>(data.copy(out + 1, field.size - 1), 0xFF));
  }
}

bool holdsBytes(const Field& field) { return field.code == 's' || field.code == 'p' || field.code == 'c'; }

std::string pack(const Layout& layout, std::span<const Value> values) {
  if (std::ssize(values) != layout.valueCount)
    rt::raise(ErrorKind::ValueError, "pack expected {} items for packing (got {})", layout.valueCount, values.size());
  std::string out(layout.size, '\0');
  auto next = values.begin();
  for (const Field& field : layout.fields) {
    for (Int index = 0; index < field.repeats; ++index) {
      char* place = &out[field.offset + index * field.size];
      const Value& value = rt::underlying(*next++);
      if (holdsBytes(field)) {
        packBytes(field, value, place);
        continue;
      }
      const std::uint64_t bits = bitsOf(field, value);
      for (Int byte = 0; byte < field.size; ++byte)
        place[layout.isBigEndian ? field.size - 1 - byte : byte] = static_cast<char>(bits >> 8 * byte);
    }
  }
  return out;
}

Value unpackOne(const Field& field, Text data, bool isBigEndian) {
  if (field.code == 'p' && !data.empty()) data = data.substr(1, data.front() & 0xFF);
  if (holdsBytes(field)) return rt::Bytes::make(std::string(data));
  std::uint64_t bits = 0;
  for (Int byte = 0; byte < field.size; ++byte)
    bits = bits << 8U | (data[isBigEndian ? byte : field.size - 1 - byte] & 0xFF);
  switch (field.code) {
    case '?': return Value::ofBool(bits != 0);
    case 'e': return Value::ofFloat(rt::Float16{static_cast<std::uint16_t>(bits)}.widened());
    case 'f': return Value::ofFloat(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case 'd': return Value::ofFloat(std::bit_cast<double>(bits));
    default:
      const Int unused = isSigned(field) ? 64 - 8 * field.size : 0;
      if (!isSigned(field) && bits > INT64_MAX) rt::raiseIntOverflow();
      return Value::ofInt(static_cast<Int>(bits << unused) >> unused);
  }
}

rt::Ref<rt::Tuple> unpack(const Layout& layout, Text data, Int offset, bool isExact) {
  if (offset < 0) offset += std::ssize(data);
  const Int available = offset < 0 ? -1 : std::ssize(data) - offset;
  if (isExact ? available != layout.size : available < layout.size)
    rt::raise(ErrorKind::ValueError, "unpack requires a buffer of {} bytes", layout.size);
  std::vector<Value> values;
  values.reserve(layout.valueCount);
  for (const Field& field : layout.fields) {
    for (Int index = 0; index < field.repeats; ++index) {
      const Text bytes = data.substr(offset + field.offset + index * field.size, field.size);
      values.push_back(unpackOne(field, bytes, layout.isBigEndian));
    }
  }
  return rt::Tuple::make(values);
}

}  // namespace

void addStructBindings(ir::Registry& ops) {
  define(ops, "struct.size(format: str) -> int", ir::kRaises, [](Text format) { return Layout(format).size; });
  define(ops, "struct.pack(format: str, values: tuple[T, ...]) -> bytes", ir::kRaises | ir::kReads,
         [](Text format, rt::Tuple& values) { return rt::Bytes::make(pack(Layout(format), values.items())); });
  define(ops, "struct.unpack(format: str, data: bytes | bytearray, offset: int, exact: bool) -> tuple[Any, ...]",
         ir::kRaises | ir::kReads, [](Text format, rt::Bytes& bytes, Int offset, bool isExact) {
           return unpack(Layout(format), bytes.data, offset, isExact);
         });
}

}  // namespace taper::stdlib
