// Machine code from earlier runs. Each is named by a digest of all that it depends on, and holds a digest of itself.
// They are code, so the folder has to belong to the user and be closed to other writers. Any fault with the folder or
// with a file is a miss.
#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>

namespace taper::rt {

class DiskCache {
 public:
  // A capacity of 0 turns it off. When the files pass it, those used longest ago go.
  DiskCache(std::filesystem::path folder, std::int64_t capacity);

  // By TAPER_CACHE_DIR and TAPER_CACHE_MB.
  static DiskCache& ofUser();

  std::optional<std::string> load(const std::string& key) const;
  void store(const std::string& key, const std::string& contents);

 private:
  static DiskCache fromEnvironment();
  std::filesystem::path pathOf(const std::string& key) const;
  void trim();

  std::filesystem::path folder_;
  std::int64_t capacity_;
  std::atomic<std::int64_t> room_ = 0;  // What may be stored before the folder has to be measured again.
};

}  // namespace taper::rt
