// Buffered streams of bytes, in a file or in memory. Dropping one closes it.
#pragma once

#include <string>
#include <string_view>

#include "runtime/objects.h"

namespace taper::io {

class Stream : public rt::Extension {
 public:
  static constexpr std::size_t kEverything = SIZE_MAX;

  // The next bytes: at least as many as are wanted, unless the stream ends first. Valid until the next peek or write.
  virtual std::string_view peek(std::size_t wanted) = 0;
  virtual void skip(std::size_t count) = 0;

  virtual void write(std::string_view bytes) = 0;
  virtual std::int64_t seek(std::int64_t offset, int whence) = 0;
  virtual std::int64_t tell() = 0;
  virtual void truncate(std::int64_t size) = 0;
  virtual bool isAtStart() { return tell() == 0; }
  virtual void flush() {}
  virtual int descriptor() const { return -1; }

  std::string_view read(std::size_t limit);
  std::string_view readLine(std::size_t limit);

  bool isClosed() const { return isClosed_; }
  void close();

  // Raises ValueError if it is closed.
  Stream& checked();

 private:
  virtual void release() = 0;

  bool isClosed_ = false;
};

class MemoryStream final : public Stream {
 public:
  explicit MemoryStream(std::string initial) : data_(std::move(initial)) {}

  std::string_view contents() const { return data_; }

  std::string_view peek(std::size_t wanted) override;
  void skip(std::size_t count) override { position_ += count; }
  void write(std::string_view bytes) override;
  std::int64_t seek(std::int64_t offset, int whence) override;
  std::int64_t tell() override { return position_; }
  void truncate(std::int64_t size) override;

 private:
  void release() override { data_ = std::string(); }

  std::string data_;
  std::size_t position_ = 0;
};

// A stream that does not own its descriptor leaves it open.
rt::Ref<Stream> streamOnDescriptor(int descriptor, bool isWritable, bool isOwned);

}  // namespace taper::io
