#include "archive/safetensors.h"

#include <nlohmann/json.hpp>

#include "runtime/error.h"

namespace taper::archive {
namespace {

using nlohmann::json;
using rt::ErrorKind;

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

[[noreturn]] void raiseMalformed(const std::string& path, std::string_view problem) {
  rt::raise(ErrorKind::ValueError, "'{}' is not a valid safetensors file: {}", path, problem);
}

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
  if (offsets.size() != 2 || offsets[0] < 0 || offsets[1] < offsets[0] || layout.bytes() != offsets[1] - offsets[0]) {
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
    const std::uint64_t begin = std::exchange(offset, offset + tensor->layout.bytes());
    header[name] = {{"dtype", kDTypeNames[static_cast<std::size_t>(tensor->dtype())]},
                    {"shape", std::vector(tensor->layout.sizes.begin(), tensor->layout.sizes.end())},
                    {"data_offsets", {begin, offset}}};
  }
  std::string text = header.dump(-1, ' ', false, json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  return text;
}

}  // namespace

NamedTensors readSafetensors(const std::string& path, const Content& content) {
  Cursor cursor(content.text(), [&] { raiseMalformed(path, "it ends too early"); });
  const auto headerBytes = cursor.number<std::uint64_t>();
  if (headerBytes > std::min<std::uint64_t>(cursor.rest().size(), kLargestHeader))
    raiseMalformed(path, "its header is too long");
  const std::string header(cursor.take(headerBytes));
  NamedTensors tensors;
  for (const Entry& entry : parseHeader(path, header, cursor.rest().size())) {
    const Content elements = content.part(sizeof headerBytes + headerBytes + entry.begin, entry.end - entry.begin);
    tensors.emplace_back(entry.name, rt::Tensor::on(storageOn(elements, entry.layout.dtype), entry.layout));
  }
  return tensors;
}

void writeSafetensors(NamedTensors tensors, const Metadata& metadata, const Sink& write) {
  // Wider elements first, so that each tensor is aligned for readers that map the file.
  std::ranges::sort(tensors, {}, [](const auto& named) {
    return std::pair(-rt::sizeOf(named.second->dtype()), std::string_view(named.first));
  });
  const std::string header = makeHeader(tensors, metadata);
  std::string length;
  appendNumber<std::uint64_t>(length, header.size());
  write(length + header);
  for (const auto& [name, tensor] : tensors)
    write({tensor->elements<char>(), static_cast<std::size_t>(tensor->layout.bytes())});
}

}  // namespace taper::archive
