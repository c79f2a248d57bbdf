#include "runtime/disk_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "runtime/sha512.h"

namespace taper::rt {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kDefaultMegabytes = 128;
constexpr std::int64_t kMostMegabytes = std::int64_t{1} << 30;
constexpr std::size_t kDigestLength = 64;
constexpr std::string_view kSuffix = ".kernel";

std::string digestOf(const std::string& text) {
  const std::string digest = sha512(text);
  return fmt::format("{:02x}",
                     fmt::join(std::vector<std::uint8_t>(digest.begin(), digest.begin() + kDigestLength / 2), ""));
}

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool isPrivate(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool openFolder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && isPrivate(status);
}

// Past this limit, a write would end the process.
bool isAllowedSize(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

struct File {
  explicit File(int opened) : descriptor(opened) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor >= 0) close(descriptor);
  }

  int descriptor;
};

}  // namespace

DiskCache::DiskCache(fs::path folder, std::int64_t capacity)
    : folder_(folder.has_filename() ? std::move(folder) : folder.parent_path()),
      capacity_(capacity > 0 && !folder_.empty() && openFolder(folder_) ? capacity : 0) {}

DiskCache& DiskCache::ofUser() {
  static DiskCache& cache = *new DiskCache(fromEnvironment());
  return cache;
}

DiskCache DiskCache::fromEnvironment() {
  fs::path folder = setting("TAPER_CACHE_DIR");
  if (folder.empty() && !setting("XDG_CACHE_HOME").empty())
    folder = fs::path(setting("XDG_CACHE_HOME")) / "taper/kernels";
  if (folder.empty() && !setting("HOME").empty()) folder = fs::path(setting("HOME")) / ".cache/taper/kernels";
  const std::string_view size = setting("TAPER_CACHE_MB");
  std::int64_t megabytes = kDefaultMegabytes;
  std::from_chars(size.begin(), size.end(), megabytes);
  std::error_code ignored;
  return {fs::absolute(folder, ignored), std::clamp<std::int64_t>(megabytes, 0, kMostMegabytes) << 20U};
}

fs::path DiskCache::pathOf(const std::string& key) const { return folder_ / digestOf(key).append(kSuffix); }

std::optional<std::string> DiskCache::load(const std::string& key) const {
  if (capacity_ == 0) return std::nullopt;
  const File file(open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (file.descriptor < 0 || fstat(file.descriptor, &status) != 0 || !S_ISREG(status.st_mode) || !isPrivate(status) ||
      status.st_size > capacity_ || status.st_size < static_cast<off_t>(kDigestLength))
    return std::nullopt;
  std::string bytes(status.st_size, '\0');
  if (read(file.descriptor, bytes.data(), bytes.size()) != status.st_size) return std::nullopt;
  std::string contents = bytes.substr(kDigestLength);
  if (!bytes.starts_with(digestOf(key + contents))) return std::nullopt;
  futimens(file.descriptor, nullptr);
  return contents;
}

void DiskCache::store(const std::string& key, const std::string& contents) {
  if (capacity_ == 0 || !isAllowedSize(kDigestLength + contents.size())) return;
  const std::string bytes = digestOf(key + contents) + contents;
  const fs::path path = pathOf(key);
  std::string draft = path.string() + ".XXXXXX";
  const File file(mkostemp(draft.data(), O_CLOEXEC));
  if (file.descriptor < 0) return;
  if (write(file.descriptor, bytes.data(), bytes.size()) != std::ssize(bytes) ||
      std::rename(draft.c_str(), path.c_str()) != 0)
    unlink(draft.c_str());
  room_ -= std::ssize(bytes);
  if (room_ < 0) trim();
}

// Only the cache's own files are counted or removed, drafts that a crash left behind among them.
void DiskCache::trim() {
  std::vector<std::tuple<fs::file_time_type, std::int64_t, fs::path>> files;
  std::int64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code gone;
    const auto size = static_cast<std::int64_t>(entry->file_size(gone));
    if (gone || entry->path().filename().string().find(kSuffix) != kDigestLength) continue;
    files.emplace_back(entry->last_write_time(gone), size, entry->path());
    total += size;
  }
  std::ranges::sort(files);
  const std::int64_t goal = total > capacity_ ? capacity_ / 4 * 3 : total;
  for (const auto& [time, size, path] : files) {
    if (total > goal && fs::remove(path, error)) total -= size;
  }
  // Other processes may be storing too, so this one takes only a part of the room before it looks again.
  room_ = (capacity_ - total) / 4;
}

}  // namespace taper::rt
