#include "stdlib/native/io/text_stream.h"

#include "runtime/bytes.h"
#include "runtime/text/pieces.h"
#include "runtime/text/unicode.h"

namespace taper::io {
namespace {

using Pieces = rt::Pieces<rt::ByteAlphabet>;
using Text = std::string_view;

}  // namespace

void TextStream::skipMark() {
  bytes_->checked();
  if (!codec_.isMarked || !bytes_->isAtStart()) return;
  const Text start = bytes_->peek(codec_.mark().size());
  const std::size_t size = codec_.readMark(start);
  if (const std::size_t unit = codec_.unitSize(); size == 0 && unit > 1 && start.size() >= unit) {
    rt::raiseWith(rt::ErrorKind::UnicodeDecodeError,
                  {rt::Str::make(codec_.name), rt::Bytes::make(std::string(start.substr(0, unit))), rt::Value::ofInt(0),
                   rt::Value::ofInt(unit), rt::Str::make("the stream does not start with a byte-order mark")});
  }
  bytes_->skip(size);
}

std::optional<char32_t> TextStream::unitAt(std::size_t offset) {
  const Text bytes = bytes_->peek(offset + codec_.unitSize());
  return bytes.size() < offset + codec_.unitSize() ? std::nullopt : std::optional(codec_.unitAt(bytes, offset));
}

// Extends some of the next bytes, so that they do not end inside a character or a translated "\r\n".
std::size_t TextStream::endOfCharacter(std::size_t size) {
  const std::size_t unit = codec_.unitSize();
  if (size % unit != 0) return size;
  const char32_t last = *unitAt(size - unit);
  if (last == '\r') return !newline_ && unitAt(size) == '\n' ? size + unit : size;
  if (unit == 2) return rt::isHighSurrogate(last) && unitAt(size) ? size + unit : size;
  if (codec_.form != rt::Codec::Form::Utf8 || last < 0x80) return size;
  for (const std::size_t most = size + 3; size < most && (unitAt(size).value_or(0) & 0xC0U) == 0x80;) ++size;
  return size;
}

std::size_t TextStream::sizeOfLine() {
  const bool isUniversal = !newline_ || newline_->empty();
  const std::size_t unit = codec_.unitSize();
  for (std::size_t size = 0;;) {
    if (unit == 1) {
      const Text rest = bytes_->peek(size + 1).substr(size);
      size += std::find_if(rest.begin(), rest.end(), rt::ByteAlphabet::isLineBreak) - rest.begin();
    }
    const std::optional<char32_t> next = unitAt(size);
    if (!next) return bytes_->peek(size).size();
    size += unit;
    if (next == '\n' && (isUniversal || newline_ == "\n")) return size;
    if (next != '\r') continue;
    if ((isUniversal || newline_ == "\r\n") && unitAt(size) == '\n') return size + unit;
    if (isUniversal || newline_ == "\r") return size;
  }
}

std::string TextStream::take(std::size_t size) {
  std::string text = codec_.decode(bytes_->read(size), errors_);
  if (newline_ || text.find('\r') == Text::npos) return text;
  text = Pieces::replace(text, "\r\n", "\n", -1);
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string TextStream::read(std::size_t limit) {
  skipMark();
  if (limit >= Stream::kEverything / codec_.unitSize()) return take(Stream::kEverything);
  return takeCharacters(limit, Stream::kEverything);
}

std::string TextStream::readLine(std::size_t limit) {
  skipMark();
  const std::size_t size = sizeOfLine();
  return limit >= size ? take(size) : takeCharacters(limit, size);
}

// A character is at least one unit, so taking as many units as characters are missing never takes too many.
std::string TextStream::takeCharacters(std::size_t count, std::size_t mostBytes) {
  std::string text;
  while (count > 0 && mostBytes > 0) {
    const std::size_t wanted = std::min(count * codec_.unitSize(), mostBytes);
    const std::size_t available = std::min(bytes_->peek(wanted).size(), wanted);
    if (available == 0) break;
    const std::size_t size = endOfCharacter(available);
    const std::string more = take(size);
    text += more;
    count -= std::min<std::size_t>(count, rt::countCodePoints(more));
    mostBytes -= std::min(mostBytes, size);
  }
  return text;
}

void TextStream::write(Text text) {
  Stream& stream = bytes_->checked();
  if (codec_.isMarked && stream.isAtStart()) stream.write(codec_.mark());
  if (newline_ && newline_->starts_with('\r')) {
    stream.write(codec_.encode(Pieces::replace(text, "\n", *newline_, -1), errors_));
  } else {
    stream.write(codec_.encode(text, errors_));
  }
}

}  // namespace taper::io
