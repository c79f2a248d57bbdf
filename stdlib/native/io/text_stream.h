// Text on a stream of bytes. It decodes only what it returns, so the byte stream's position is always its own.
#pragma once

#include <optional>
#include <string>

#include "runtime/text/codecs.h"
#include "stdlib/native/io/stream.h"

namespace taper::io {

class TextStream final : public rt::Extension {
 public:
  // `newline` is as for open().
  TextStream(Stream& bytes, rt::Codec codec, std::string errors, std::optional<std::string> newline)
      : bytes_(bytes), codec_(codec), errors_(std::move(errors)), newline_(std::move(newline)) {}

  // The limits count characters.
  std::string read(std::size_t limit);
  std::string readLine(std::size_t limit);

  void write(std::string_view text);

 private:
  void skipMark();
  std::optional<char32_t> unitAt(std::size_t offset);
  std::size_t endOfCharacter(std::size_t size);
  std::size_t sizeOfLine();
  std::string take(std::size_t size);
  std::string takeCharacters(std::size_t count, std::size_t mostBytes);

  rt::Ref<Stream> bytes_;
  rt::Codec codec_;
  std::string errors_;
  std::optional<std::string> newline_;
};

}  // namespace taper::io
