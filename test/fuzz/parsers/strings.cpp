// The little languages that a script passes as strings. An input's first line says which.
#include "test/fuzz/parsers/target.h"

namespace taper::fuzz {
namespace {

constexpr std::string_view kFormats = R"(
import struct
import time
from typing import Any

VALUES: list[Any] = [-9223372036854775807 - 1, 233, True, -0.0, 1234.5678, 1e300, float("nan"), "naïve", 1 - 2j, None]

def apply(kind: bytes, data: bytes) -> None:
    pattern = data.decode(errors="replace")
    if kind == b"struct":
        if struct.calcsize(pattern) < 10000:
            struct.pack(pattern, *struct.unpack(pattern, b"\xf0" * struct.calcsize(pattern)))
    elif kind == b"time":
        time.strftime(pattern, time.gmtime(0))
    for value in VALUES:
        try:
            text = ""
            if kind == b"specification":
                text = format(value, pattern)
            elif kind == b"fields":
                text = pattern.format(value, 7, [value, "é"], name={"key": value, 0: time.gmtime(0)}, width=9)
            elif kind == b"percent":
                text = pattern % (value, 7, value)[: pattern.count("%") + pattern.count("*")]
            elif kind == b"keys":
                text = pattern % {"name": value, "": 7}
            elif kind == b"bytes":
                data % (b"\xff", value)[-data.count(b"%") :]
            ascii(text)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            ascii(str(error))
)";

constexpr std::string_view kTexts = R"(
import json
import re

SUBJECT = "Naïve café, 12.5 (a_b)\n\taaab 日本語\n"

def apply(kind: bytes, data: bytes) -> None:
    if kind == b"json":
        text = json.dumps(json.loads(data))
        if json.dumps(json.loads(text)) != text:
            raise SystemError("JSON changes when it is read and written again")
    elif kind == b"pattern":
        re.compile(data.decode(errors="replace")).findall(SUBJECT)
    elif kind == b"bytes":
        re.compile(data).split(SUBJECT.encode())
    elif kind == b"replacement":
        re.sub(r"(?P<word>\w+)(,)?", data.decode(errors="replace"), SUBJECT)
)";

// A width of millions is right, but slow. One of ten digits is refused.
bool hasGreatWidth(std::string_view text) {
  std::size_t digits = 0;
  for (const char each : std::string(text) + ' ') {
    if (each >= '0' && each <= '9') {
      digits += digits > 0 || each != '0' ? 1 : 0;
    } else if (const std::size_t run = std::exchange(digits, 0); run > 3 && run < 10) {
      return true;
    }
  }
  return false;
}

}  // namespace

void applyFormat(std::string_view input) {
  static const Model script = Model::compile(kFormats, confined());
  if (!hasGreatWidth(input)) dispatch(script, input);
}

void readText(std::string_view input) {
  static const Model script = Model::compile(kTexts, confined());
  dispatch(script, input);
}

}  // namespace taper::fuzz
