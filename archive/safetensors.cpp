#include "archive/safetensors.h"

#include <sys/mman.h>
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

// In the order of rt::DType. The format has no complex128.
constexpr auto kDTypeNames = std::to_array<std::string_view>(
    {"BOOL", "U8", "I8", "I16", "I32", "I64", "U16", "U32", "U64", "F16", "BF16", "F32", "F64", "C64"});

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

// Kernels rely on elements being aligned, and on a bool being 0 or 1.
rt::Ref<rt::Tensor> tensorOn(std::span<std::byte> bytes, const rt::Layout& layout, const std::shared_ptr<void>& owner) {
  if (layout.dtype == rt::DType::Bool)
    std::ranges::replace_if(bytes, [](std::byte byte) { return byte > std::byte{1}; }, std::byte{1});
  if (std::bit_cast<std::uintptr_t>(bytes.data()) % rt::sizeOf(layout.dtype) == 0)
    return rt::Tensor::on(rt::Storage::borrow(bytes, owner), layout);
  rt::Ref<rt::Tensor> copy = rt::Tensor::allocate(layout);
  std::ranges::copy(bytes, copy->data());
  return copy;
}

std::string makeHeader(const NamedTensors& tensors, const Metadata& metadata) {
  json header = json::object();
  if (!metadata.empty()) header["__metadata__"] = metadata;
  std::uint64_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    if (name == "__metadata__") rt::raise(ErrorKind::ValueError, "a tensor cannot be named '__metadata__'");
    if (tensor->dtype() == rt::DType::Complex128)
      rt::raise(ErrorKind::ValueError, "tensor '{}' is complex128, which the format lacks", name);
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

NamedTensors parse(const std::string& path, std::span<std::byte> bytes, const std::shared_ptr<void>& owner) {
  std::uint64_t headerBytes = 0;
  if (bytes.size() < sizeof headerBytes) raiseMalformed(path, "it ends too early");
  std::memcpy(&headerBytes, bytes.data(), sizeof headerBytes);
  bytes = bytes.subspan(sizeof headerBytes);
  if (headerBytes > std::min<std::uint64_t>(bytes.size(), kLargestHeader))
    raiseMalformed(path, "its header is too long");
  const std::string header(reinterpret_cast<const char*>(bytes.data()), headerBytes);
  bytes = bytes.subspan(headerBytes);
  NamedTensors tensors;
  for (const Entry& entry : parseHeader(path, header, bytes.size()))
    tensors.emplace_back(entry.name,
                         tensorOn(bytes.subspan(entry.begin, entry.end - entry.begin), entry.layout, owner));
  return tensors;
}

// Passes the pieces of the file to `write`, in order.
void serialise(NamedTensors tensors, const Metadata& metadata,
               const std::function<void(const void*, std::size_t)>& write) {
  // Wider elements first, so that each tensor is aligned for readers that map the file.
  std::ranges::sort(tensors, {}, [](const auto& named) {
    return std::pair(-rt::sizeOf(named.second->dtype()), std::string_view(named.first));
  });
  const std::string header = makeHeader(tensors, metadata);
  const std::uint64_t headerBytes = header.size();
  write(&headerBytes, sizeof headerBytes);
  write(header.data(), headerBytes);
  for (const auto& [name, tensor] : tensors) write(tensor->data(), bytesOf(tensor->layout));
}

}  // namespace

// The mapping is private, so a write to a tensor never reaches the file.
NamedTensors loadSafetensors(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) raiseSystemError(path);
  if (S_ISDIR(status.st_mode)) errno = EISDIR, raiseSystemError(path);
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0) raiseMalformed(path, "it ends too early");
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fileno(file.get()), 0);
  if (pages == MAP_FAILED) raiseSystemError(path);
  return parse(path, {static_cast<std::byte*>(pages), size},
               std::shared_ptr<void>(pages, [size](void* start) { munmap(start, size); }));
}

NamedTensors decodeSafetensors(std::string_view bytes) {
  const auto copy = std::make_shared<std::string>(bytes);
  return parse("<bytes>", std::as_writable_bytes(std::span(*copy)), copy);
}

std::string encodeSafetensors(NamedTensors tensors, const Metadata& metadata) {
  std::string bytes;
  serialise(std::move(tensors), metadata,
            [&](const void* piece, std::size_t size) { bytes.append(static_cast<const char*>(piece), size); });
  return bytes;
}

void saveSafetensors(const std::string& path, NamedTensors tensors, const Metadata& metadata) {
  const std::string temporary = fmt::format("{}.{}.tmp", path, gettid());
  File file(nullptr, std::fclose);
  bool written = true;
  // The first piece comes only once the tensors have been accepted.
  serialise(std::move(tensors), metadata, [&](const void* piece, std::size_t size) {
    if (!file) file.reset(std::fopen(temporary.c_str(), "wb"));
    if (!file) raiseSystemError(path);
    written = written && std::fwrite(piece, 1, size, file.get()) == size;
  });
  if (written && std::fclose(file.release()) == 0 && std::rename(temporary.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::remove(temporary.c_str());
  errno = cause;
  raiseSystemError(path);
}

}  // namespace taper::archive
