#include "archive/file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/error.h"
#include "runtime/system_error.h"
#include "runtime/text/codecs.h"

namespace taper::archive {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void raiseSystemError(const std::string& path) { rt::raiseSystemError(rt::decodeSystemText(path)); }

File open(const std::string& path, const char* mode) {
  if (path.find('\0') != std::string::npos) rt::raise(rt::ErrorKind::ValueError, "embedded null byte");
  return {std::fopen(path.c_str(), mode), std::fclose};
}

}  // namespace

Content Content::ofFile(const std::string& path) {
  const File file = open(path, "rb");
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) raiseSystemError(path);
  if (S_ISDIR(status.st_mode)) errno = EISDIR, raiseSystemError(path);
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0) return {};
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fileno(file.get()), 0);
  if (pages == MAP_FAILED) raiseSystemError(path);
  return {{static_cast<std::byte*>(pages), size}, {pages, [size](void* start) { munmap(start, size); }}};
}

Content Content::ofBytes(std::string bytes) {
  const auto owner = std::make_shared<std::string>(std::move(bytes));
  return {std::as_writable_bytes(std::span(*owner)), owner};
}

void normaliseBools(std::span<std::byte> bytes) {
  std::ranges::replace_if(bytes, [](std::byte byte) { return byte > std::byte{1}; }, std::byte{1});
}

rt::Storage copyToStorage(std::span<const std::byte> bytes) {
  rt::Storage copy = rt::Storage::allocate(bytes.size());
  std::ranges::copy(bytes, copy.data());
  return copy;
}

rt::Storage storageOn(const Content& content, rt::DType dtype) {
  if (dtype == rt::DType::Bool) normaliseBools(content.bytes);
  const bool isAligned = std::bit_cast<std::uintptr_t>(content.bytes.data()) % rt::sizeOf(dtype) == 0;
  return isAligned ? rt::Storage::borrow(content.bytes, content.owner) : copyToStorage(content.bytes);
}

void replaceFile(const std::string& path, const Writing& write) {
  // A device or a pipe cannot be replaced, and has nothing to lose.
  struct stat status{};
  const bool isSpecial = stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
  const std::string temporary = isSpecial ? path : fmt::format("{}.{}.tmp", path, gettid());
  File file = open(temporary, "wb");
  if (!file) raiseSystemError(path);
  try {
    write([&](std::string_view piece) {
      if (!piece.empty() && std::fwrite(piece.data(), piece.size(), 1, file.get()) != 1) raiseSystemError(path);
    });
    // Its bytes reach the disk before its name does.
    if (!isSpecial && (std::fflush(file.get()) != 0 || (fsync(fileno(file.get())) != 0 && errno != EINVAL)))
      raiseSystemError(path);
    if (std::fclose(file.release()) != 0 || (!isSpecial && std::rename(temporary.c_str(), path.c_str()) != 0))
      raiseSystemError(path);
  } catch (...) {
    if (!isSpecial) std::remove(temporary.c_str());
    throw;
  }
}

std::string collect(const Writing& write) {
  std::string bytes;
  write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

}  // namespace taper::archive
