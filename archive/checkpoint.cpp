#include "archive/checkpoint.h"

#include "archive/pickle/writer.h"
#include "archive/zip/writer.h"
#include "runtime/cuda/stream.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::archive {
namespace {

using rt::ErrorKind;
using rt::Value;

// The pickle of PyTorch's magic number, after its two bytes of protocol.
constexpr std::string_view kOldMagic = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.";
constexpr std::size_t kProtocolSize = 2;

// The storages of one pickle, each made when it is first named.
class StorageTable {
 public:
  struct Entry {
    rt::Storage storage;
    rt::DType dtype;
  };

  StorageTable(std::string place, pickle::Storages make) : place_(std::move(place)), make_(std::move(make)) {}

  Value read(std::string_view& bytes, pickle::Objects& objects) {
    return pickle::read(bytes, place_, [this](const pickle::StorageId& id) { return find(id); }, objects);
  }

  std::map<std::string, Entry, std::less<>> entries;

 private:
  rt::Storage find(const pickle::StorageId& id) {
    auto found = entries.find(id.key);
    if (found == entries.end()) found = entries.emplace(id.key, Entry{make_(id), id.dtype}).first;
    const auto& [storage, dtype] = found->second;
    // PyTorch gives the empty storages of any dtypes one key.
    if (std::cmp_not_equal(storage.size(), id.bytes) || storage.device() != id.device ||
        (dtype != id.dtype && id.bytes != 0))
      rt::raise(ErrorKind::RuntimeError, "{} describes storage '{}' in two ways", place_, id.key);
    return storage;
  }

  std::string place_;
  pickle::Storages make_;
};

// The storages follow the pickle, so they are filled once it has been read.
Value readOldCheckpoint(const std::string& path, std::string_view bytes, pickle::Objects& objects) {
  const auto truncated = [&] { rt::raise(ErrorKind::RuntimeError, "{} is too short for its storages", path); };
  bytes.remove_prefix(kProtocolSize + kOldMagic.size());
  pickle::readPlain(bytes, path);  // The version.
  pickle::readPlain(bytes, path);  // The sizes of C's types.
  Cursor room(bytes, truncated);
  StorageTable table(
      path, [&](const pickle::StorageId& id) { return rt::Storage::allocate(room.take(id.bytes).size(), id.device); });
  Value value = table.read(bytes, objects);
  const Value keys = pickle::readPlain(bytes, path);
  Cursor cursor(bytes, truncated);
  for (const Value& key : keys.is(rt::Tag::List) ? rt::itemsOf(keys) : std::vector<Value>()) {
    const auto entry = table.entries.extract(key.is(rt::Tag::Str) ? std::string(rt::textOf(key)) : "");
    if (!entry) rt::raise(ErrorKind::RuntimeError, "{} lists a storage that it does not use", path);
    const auto& [storage, dtype] = entry.mapped();
    if (cursor.number<std::uint64_t>() != storage.size() / rt::sizeOf(dtype))
      rt::raise(ErrorKind::RuntimeError, "{} gives storage '{}' two sizes", path, entry.key());
    const rt::Storage near = storage.device() == rt::Device::Cpu ? storage : rt::Storage::allocate(storage.size());
    std::ranges::copy(cursor.take(near.size()), reinterpret_cast<char*>(near.data()));
    if (dtype == rt::DType::Bool) normaliseBools({near.data(), near.size()});
    if (storage.device() != rt::Device::Cpu)
      rt::cuda::transfer(storage.data(), storage.device(), near.data(), rt::Device::Cpu, near.size());
  }
  if (!table.entries.empty())
    rt::raise(ErrorKind::RuntimeError, "{} lacks storage '{}'", path, table.entries.begin()->first);
  return value;
}

}  // namespace

Format formatOf(const Content& content) {
  const std::string_view bytes = content.text();
  if (zip::isZip(content)) return Format::Zip;
  if (bytes.starts_with('\x80') && bytes.size() > kProtocolSize && bytes.substr(kProtocolSize).starts_with(kOldMagic))
    return Format::OldCheckpoint;
  // The length of the header has zeros for its high bytes.
  constexpr std::string_view kStartOfHeader("\0\0\0\0{", 5);
  return bytes.size() > sizeof(std::uint64_t) && bytes.substr(4).starts_with(kStartOfHeader) ? Format::Safetensors
                                                                                             : Format::Unknown;
}

Value readPickle(zip::Reader& zip, std::string_view name, pickle::Objects& objects, Loading loading) {
  if (zip.has("byteorder") && zip.text("byteorder") != "little") zip.fail("byteorder", "is not 'little'");
  const std::string own = fmt::format("{}.pkl", name);
  StorageTable table(zip.placeOf(own), [&](const pickle::StorageId& id) {
    const std::string record = fmt::format("{}/{}", name, id.key);
    // TorchScript rounds a storage's size down to whole elements.
    const std::uint64_t size = zip.sizeOf(record);
    if (std::cmp_not_equal(size - size % rt::sizeOf(id.dtype), id.bytes))
      zip.fail(record, fmt::format("has {} bytes, but '{}' says that it has {}", size, own, id.bytes));
    const Content content = zip.data(record).part(0, id.bytes);
    if (id.dtype == rt::DType::Bool) normaliseBools(content.bytes);
    if (id.device != rt::Device::Cpu) return storageOn(content, rt::DType::UInt8).on(id.device);
    // Bytes may yet be given any dtype.
    return loading == Loading::Copied
               ? copyToStorage(content.bytes)
               : storageOn(content, id.dtype == rt::DType::UInt8 ? rt::DType::Complex128 : id.dtype);
  });
  const std::string text = zip.text(own);
  std::string_view bytes = text;
  return table.read(bytes, objects);
}

Value readCheckpoint(const std::string& path, const Content& content, pickle::Objects& objects, Loading loading) {
  const Format format = formatOf(content);
  if (format == Format::OldCheckpoint) return readOldCheckpoint(path, content.text(), objects);
  if (format != Format::Zip) {
    rt::raise(ErrorKind::RuntimeError, "{} was not written by torch.save{}", path,
              format == Format::Safetensors ? "; read it with safetensors.torch.load_file" : "");
  }
  zip::Reader zip(path, content);
  if (zip.has("constants.pkl"))
    rt::raise(ErrorKind::RuntimeError, "{} is a TorchScript archive; read it with torch.jit.load", path);
  return readPickle(zip, "data", objects, loading);
}

void writeCheckpoint(const Value& value, const Sink& sink) {
  const pickle::Pickled pickled = pickle::write(value);
  zip::Writer zip(sink);
  zip.add("archive/data.pkl", pickled.bytes);
  zip.add("archive/byteorder", "little");
  for (std::size_t key = 0; key < pickled.storages.size(); ++key) {
    const rt::Storage storage = pickled.storages[key].on(rt::Device::Cpu);
    zip.add(fmt::format("archive/data/{}", key), {reinterpret_cast<const char*>(storage.data()), storage.size()});
  }
  zip.add("archive/version", "3\n");
  zip.finish();
}

}  // namespace taper::archive
