// Conversions between str and bytes. Text is UTF-8 in which a lone surrogate may appear, as in a Str.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/value.h"

namespace taper::rt {

struct Codec {
  enum class Form : std::uint8_t { Utf8, Ascii, Latin1, Cp1252, Utf16, Utf32 };

  // Raises LookupError for an unknown name.
  static Codec named(std::string_view name);

  // `errors` names a handler, which is looked up only when it is needed. Both raise a UnicodeError.
  std::string encode(std::string_view text, std::string_view errors) const;
  std::string decode(std::string_view bytes, std::string_view errors) const;

  // The byte order mark that belongs before encoded text, if any.
  std::string_view mark() const;

  // The size of the mark that the bytes start with, whose byte order this codec then adopts.
  std::size_t readMark(std::string_view bytes);

  std::size_t unitSize() const { return form == Form::Utf32 ? 4 : form == Form::Utf16 ? 2 : 1; }
  char32_t unitAt(std::string_view bytes, std::size_t offset) const;

  std::string_view name = "utf-8";
  Form form = Form::Utf8;
  bool isMarked = false;
  bool isBigEndian = false;
};

// Raises UnicodeDecodeError unless the bytes are such text.
Value checkedStr(std::string_view bytes);

// File names, arguments and environment variables are UTF-8, with stray bytes kept as surrogates.
Value decodeSystemText(std::string_view bytes);
std::string encodeSystemText(std::string_view text);

}  // namespace taper::rt
