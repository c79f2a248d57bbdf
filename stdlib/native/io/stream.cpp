#include "stdlib/native/io/stream.h"

#include <algorithm>
#include <cstdio>

#include "runtime/arithmetic.h"
#include "runtime/error.h"

namespace taper::io {

std::string_view Stream::read(std::size_t limit) {
  const std::string_view bytes = peek(limit).substr(0, limit);
  skip(bytes.size());
  return bytes;
}

std::string_view Stream::readLine(std::size_t limit) {
  for (std::size_t scanned = 0; scanned < limit;) {
    const std::string_view bytes = peek(scanned + 1);
    const std::size_t newline = bytes.find('\n', scanned);
    if (newline != std::string_view::npos) return read(std::min(newline + 1, limit));
    if (bytes.size() == scanned) return read(scanned);
    scanned = bytes.size();
  }
  return read(limit);
}

void Stream::close() {
  if (!std::exchange(isClosed_, true)) release();
}

Stream& Stream::checked() {
  if (isClosed_) rt::raise(rt::ErrorKind::ValueError, "I/O operation on closed file.");
  return *this;
}

std::string_view MemoryStream::peek(std::size_t /*wanted*/) {
  return contents().substr(std::min(position_, data_.size()));
}

void MemoryStream::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (position_ > data_.size()) data_.resize(position_);
  position_ == data_.size() ? data_.append(bytes) : data_.replace(position_, bytes.size(), bytes);
  position_ += bytes.size();
}

std::int64_t MemoryStream::seek(std::int64_t offset, int whence) {
  if (whence == SEEK_SET && offset < 0) rt::raise(rt::ErrorKind::ValueError, "negative seek value {}", offset);
  const std::int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell() : std::ssize(data_);
  position_ = std::max<std::int64_t>(rt::add(base, offset), 0);
  return tell();
}

void MemoryStream::truncate(std::int64_t size) {
  if (size < 0) rt::raise(rt::ErrorKind::ValueError, "negative size value {}", size);
  if (size < std::ssize(data_)) data_.resize(size);
}

}  // namespace taper::io
