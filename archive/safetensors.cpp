#include "archive/safetensors.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

#include "runtime/error.h"
#include "runtime/system_error.h"
#include "runtime/text/codecs.h"

namespace taper::archive {
namespace {

using nlohmann::json;
using rt::ErrorKind;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t kLargestHeader = 100'000'000;
constexpr int kDeepestHeader = 8;

// In the order of rt::DType.
constexpr auto kDTypeNames =
    std::to_array<std::string_view>({"BOOL", "U8", "I8", "I16", "I32", "I64", "F16", "BF16", "F32", "F64"});

struct Entry {
  std::string name;
  rt::Layout layout;
  std::uint64_t begin;
  std::uint64_t end;
};

[[noreturn]] void raiseSystemError(const std::string& path) { rt::raiseSystemError(rt::decodeSystemText(path)); }

[[noreturn]] void raiseMalformed(const std::string& path, std::string_view problem) {
  rt::raise(ErrorKind::ValueError, "'{}' is not a valid safetensors file: {}", path, problem);
}

std::uint64_t bytesOf(const rt::Layout& layout) { return layout.count() * rt::sizeOf(layout.dtype); }

Entry parseEntry(const std::string& path, const std::string& name, const json& fields) {
  const auto dtype = fields.at("dtype").get<std::string>();
  const auto* known = std::ranges::find(kDTypeNames, dtype);
  if (known == kDTypeNames.end())
    rt::raise(ErrorKind::NotImplementedError, "tensor '{}' has the unsupported dtype {}", name, dtype);
  const auto naturals = [&](const char* field) {
    const json& list = fields.at(field);
    if (!list.is_array() || !std::ranges::all_of(list, &json::is_number_unsigned))
      raiseMalformed(path, fmt::format("tensor '{}' has a bad {}", name, field));
    return list.get<std::vector<std::int64_t>>();
  };
  const std::vector<std::int64_t> offsets = naturals("data_offsets");
  const auto layout =
      rt::Layout::contiguous(static_cast<rt::DType>(known - kDTypeNames.begin()), rt::Dims(naturals("shape")));
  if (offsets.size() != 2 || offsets[0] < 0 || offsets[1] < offsets[0] ||
      bytesOf(layout) != static_cast<std::uint64_t>(offsets[1] - offsets[0])) {
    raiseMalformed(path, fmt::format("the offsets of tensor '{}' do not match its shape", name));
  }
  return {name, layout, static_cast<std::uint64_t>(offsets[0]), static_cast<std::uint64_t>(offsets[1])};
}

// The entries must tile the data exactly, which also bounds what loading allocates by the size of the file.
std::vector<Entry> parseHeader(const std::string& path, const std::string& text, std::uint64_t dataBytes) {
  std::vector<Entry> entries;
  try {
    const auto header = json::parse(text, [&](int depth, auto /*event*/, auto& /*parsed*/) {
      if (depth > kDeepestHeader) raiseMalformed(path, "its header is nested too deeply");
      return true;
    });
    if (!header.is_object()) raiseMalformed(path, "its header is not a JSON object");
    for (const auto& item : header.items()) {
      if (item.key() != "__metadata__") entries.push_back(parseEntry(path, item.key(), item.value()));
    }
  } catch (const json::exception&) {
    raiseMalformed(path, "its header is not the JSON that the format defines");
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return std::pair(entry.begin, entry.end); });
  std::uint64_t covered = 0;
  for (const Entry& entry : entries) {
    if (std::exchange(covered, entry.end) != entry.begin) raiseMalformed(path, "its tensors overlap or leave a gap");
  }
  if (covered != dataBytes)
    raiseMalformed(path, fmt::format("its header describes {} bytes of data, but it has {}", covered, dataBytes));
  return entries;
}

std::string makeHeader(const NamedTensors& tensors, const std::map<std::string, std::string>& metadata) {
  json header = json::object();
  if (!metadata.empty()) header["__metadata__"] = metadata;
  std::uint64_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    if (name == "__metadata__") rt::raise(ErrorKind::ValueError, "a tensor cannot be named '__metadata__'");
    if (!tensor->layout.isContiguous())
      rt::raise(ErrorKind::ValueError, "tensor '{}' is not contiguous; call .contiguous() before saving it", name);
    const std::uint64_t begin = std::exchange(offset, offset + bytesOf(tensor->layout));
    header[name] = {{"dtype", kDTypeNames[static_cast<std::size_t>(tensor->dtype())]},
                    {"shape", std::vector(tensor->layout.sizes.begin(), tensor->layout.sizes.end())},
                    {"data_offsets", {begin, offset}}};
  }
  std::string text = header.dump(-1, ' ', false, json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  return text;
}

}  // namespace

NamedTensors loadSafetensors(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) raiseSystemError(path);
  const auto read = [&](void* target, std::uint64_t bytes) {
    if (std::fread(target, 1, bytes, file.get()) == bytes) return;
    std::ferror(file.get()) != 0 ? raiseSystemError(path) : raiseMalformed(path, "it ends too early");
  };
  std::uint64_t headerBytes = 0;
  read(&headerBytes, sizeof headerBytes);
  const std::uint64_t rest = std::max<std::uint64_t>(status.st_size, sizeof headerBytes) - sizeof headerBytes;
  if (headerBytes > std::min(rest, kLargestHeader)) raiseMalformed(path, "its header is too long");
  std::string header(headerBytes, '\0');
  read(header.data(), headerBytes);

  NamedTensors tensors;
  for (const Entry& entry : parseHeader(path, header, rest - headerBytes)) {
    const std::span bytes(tensors.emplace_back(entry.name, rt::Tensor::allocate(entry.layout)).second->data(),
                          entry.end - entry.begin);
    read(bytes.data(), bytes.size());
    // Kernels rely on a bool being 0 or 1.
    if (entry.layout.dtype == rt::DType::Bool)
      std::ranges::replace_if(bytes, [](std::byte byte) { return byte != std::byte{0}; }, std::byte{1});
  }
  return tensors;
}

void saveSafetensors(const std::string& path, NamedTensors tensors,
                     const std::map<std::string, std::string>& metadata) {
  // Wider elements first, so that each tensor is aligned for readers that map the file.
  std::ranges::sort(tensors, {}, [](const auto& named) {
    return std::pair(-rt::sizeOf(named.second->dtype()), std::string_view(named.first));
  });
  const std::string header = makeHeader(tensors, metadata);
  const std::string temporary = fmt::format("{}.{}.tmp", path, gettid());
  File file(std::fopen(temporary.c_str(), "wb"), std::fclose);
  if (!file) raiseSystemError(path);
  const auto write = [&](const void* source, std::uint64_t bytes) {
    return std::fwrite(source, 1, bytes, file.get()) == bytes;
  };
  const std::uint64_t headerBytes = header.size();
  bool written = write(&headerBytes, sizeof headerBytes) && write(header.data(), headerBytes);
  for (const auto& [name, tensor] : tensors) written = written && write(tensor->data(), bytesOf(tensor->layout));
  if (written && std::fclose(file.release()) == 0 && std::rename(temporary.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::remove(temporary.c_str());
  errno = cause;
  raiseSystemError(path);
}

}  // namespace taper::archive
