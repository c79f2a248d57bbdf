#include "archive/file.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdio>

#include "runtime/error.h"
#include "runtime/replacement.h"
#include "runtime/system_error.h"
#include "runtime/text/codecs.h"

namespace taper::archive {
namespace {

[[noreturn]] void raiseSystemError(const std::string& path) { rt::raiseSystemError(rt::decodeSystemText(path)); }

std::string readPipe(std::FILE* pipe, const std::string& path) {
  std::string bytes;
  std::array<char, BUFSIZ> block{};
  while (std::feof(pipe) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), pipe));
    if (std::ferror(pipe) != 0) raiseSystemError(path);
  }
  return bytes;
}

}  // namespace

Content Content::ofFile(const std::string& path) {
  if (path.find('\0') != std::string::npos) rt::raise(rt::ErrorKind::ValueError, "embedded null byte");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) raiseSystemError(path);
  if (S_ISDIR(status.st_mode)) errno = EISDIR, raiseSystemError(path);
  if (S_ISFIFO(status.st_mode)) return ofBytes(readPipe(file.get(), path));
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
  rt::Replacement file(path);
  write([&](std::string_view piece) { file.write(piece); });
  file.finish();
}

std::string collect(const Writing& write) {
  std::string bytes;
  write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

}  // namespace taper::archive
