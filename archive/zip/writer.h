// Writes a zip file of stored records, each aligned so that it can be mapped. Equal records give equal files.
#pragma once

#include "archive/file.h"

namespace taper::archive::zip {

class Writer {
 public:
  explicit Writer(const Sink& sink) : sink_(sink) {}

  void add(std::string_view name, std::string_view bytes);
  void finish();

 private:
  void write(std::string_view bytes);

  const Sink& sink_;
  std::string directory_;
  std::uint64_t count_ = 0;
  std::uint64_t offset_ = 0;
};

}  // namespace taper::archive::zip
