// A file that is written under another name, and takes its place only once it is complete.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace taper::rt {

// A failure raises OSError, and leaves what was at the path. A link is followed, and an old file's permissions are
// kept.
class Replacement {
 public:
  explicit Replacement(std::string path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  void write(std::string_view bytes);
  void finish();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;  // Where its links lead.
  std::string draft_;   // Empty for a device, a pipe or an open descriptor, which cannot be replaced.
  std::FILE* file_ = nullptr;
};

}  // namespace taper::rt
