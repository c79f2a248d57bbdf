#include "runtime/replacement.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "runtime/error.h"
#include "runtime/system_error.h"
#include "runtime/text/codecs.h"

namespace taper::rt {
namespace {

namespace fs = std::filesystem;

// The last link may lead to a file that does not exist yet. Empty if one names an open file, as /dev/stdout does.
fs::path followed(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code isNoLink;
  for (int count = 0; count < kMostLinks; ++count) {
    const fs::path next = fs::read_symlink(path, isNoLink);
    if (isNoLink) break;
    if (fs::canonical(path.parent_path(), isNoLink).native().starts_with("/proc/")) return {};
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

Replacement::Replacement(std::string path) : path_(std::move(path)) {
  if (path_.find('\0') != std::string::npos) raise(ErrorKind::ValueError, "embedded null byte");
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists ? access(path_.c_str(), W_OK) != 0 : errno != ENOENT || path_.empty()) fail();
  if (!exists || S_ISREG(old.st_mode)) target_ = followed(path_);
  if (!target_.empty()) {
    // Its name is short, since the target's may already be as long as is allowed.
    draft_ = fs::path(target_).replace_filename(fmt::format(".taper-{}-{:x}.tmp", gettid(), std::random_device()()));
  }
  file_ = draft_.empty() ? std::fopen(path_.c_str(), "we") : std::fopen(draft_.c_str(), "wxe");
  if (!file_) fail();
  if (exists && !draft_.empty()) fchmod(fileno(file_), old.st_mode & ACCESSPERMS);
}

Replacement::~Replacement() {
  if (file_) std::fclose(file_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void Replacement::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail();
}

void Replacement::finish() {
  // Its bytes reach the disk before its name does.
  if (std::fflush(file_) != 0 || (!draft_.empty() && fsync(fileno(file_)) != 0 && errno != EINVAL)) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void Replacement::fail() const { raiseSystemError(decodeSystemText(path_)); }

}  // namespace taper::rt
