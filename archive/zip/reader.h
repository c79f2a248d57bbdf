// Reads the zip files that PyTorch writes, in which every record lies in one top folder. The file is not trusted: each
// failure is a RuntimeError that names the record.
#pragma once

#include <map>

#include "archive/file.h"

namespace taper::archive::zip {

bool isZip(const Content& content);

class Reader {
 public:
  struct Record {
    Content packed;
    std::uint64_t size;
    std::uint32_t checksum;
    bool isDeflated;
  };

  // By their names within the top folder.
  using Records = std::map<std::string, Record, std::less<>>;

  Reader(std::string path, const Content& content);

  const Records& records() const { return records_; }
  bool has(std::string_view name) const { return records_.contains(name); }
  std::uint64_t sizeOf(std::string_view name) const { return find(name).size; }

  std::string text(std::string_view name);

  // In place if the record is stored. Its checksum is then not verified, as that would read all of it.
  Content data(std::string_view name);

  // Does what `text` does when it is called, and does not keep the file alive. Null if there is no usable record.
  std::function<std::string()> textLater(std::string_view name);

  std::string placeOf(std::string_view name) const;  // "model.pt: record 'data.pkl'"
  [[noreturn]] void fail(std::string_view name, std::string_view problem) const;

 private:
  const Record& find(std::string_view name) const;

  std::string path_;
  Records records_;

  // How much more than is usual the records may yet expand by.
  std::uint64_t spareForText_ = std::uint64_t{16} << 20U;
  std::uint64_t spareForData_ = std::uint64_t{512} << 20U;
};

}  // namespace taper::archive::zip
