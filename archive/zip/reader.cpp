#include "archive/zip/reader.h"

#define ZLIB_CONST
#include <zlib.h>

#include "archive/zip/format.h"
#include "runtime/error.h"
#include "runtime/str.h"

namespace taper::archive::zip {
namespace {

using rt::ErrorKind;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;

constexpr std::size_t kEndSize = 22;
constexpr std::size_t kLocatorSize = 20;
constexpr std::size_t kLocalHeaderSize = 30;
constexpr uint16_t kIsEncrypted = 1;

// Generated code deflates to about a twentieth. The format's own limit is about a thousandth.
constexpr uint64_t kUsualExpansion = 100;

std::string printable(std::string_view bytes) { return std::string(rt::decodeLeniently(bytes)->view()); }

// With no directory, the last header is the only clue to where the file was cut.
[[noreturn]] void raiseTruncated(const std::string& path, std::string_view bytes) {
  const std::size_t last = bytes.rfind(kLocalHeader);
  const auto unnamed = [&] { rt::raise(ErrorKind::RuntimeError, "{} is truncated: it has no zip directory", path); };
  if (last == std::string_view::npos) unnamed();
  Cursor header(bytes.substr(last), unnamed);
  header.take(kLocalHeaderSize - 2 * sizeof(uint16_t));
  const auto length = header.number<uint16_t>();
  header.number<uint16_t>();
  const std::string_view name = header.take(length);
  rt::raise(ErrorKind::RuntimeError, "{} is truncated in or after its record '{}'", path,
            printable(name.substr(name.find('/') + 1, 200)));
}

struct Entry {
  std::string name;
  uint16_t flags;
  uint16_t method;
  uint32_t checksum;
  uint64_t packedSize;
  uint64_t size;
  uint64_t offset;
};

Entry readEntry(Cursor& directory, const std::function<void()>& damaged) {
  if (directory.take(kCentralHeader.size()) != kCentralHeader) damaged();
  Entry entry{};
  directory.take(4);  // Versions.
  entry.flags = directory.number<uint16_t>();
  entry.method = directory.number<uint16_t>();
  directory.take(4);  // The time.
  entry.checksum = directory.number<uint32_t>();
  entry.packedSize = directory.number<uint32_t>();
  entry.size = directory.number<uint32_t>();
  const auto [nameLength, extraLength, commentLength] = directory.number<std::array<uint16_t, 3>>();
  directory.take(8);  // The disk and the attributes.
  entry.offset = directory.number<uint32_t>();
  entry.name = printable(directory.take(nameLength));
  for (Cursor extra(directory.take(extraLength), damaged); extra.rest().size() >= 2 * sizeof(uint16_t);) {
    const auto tag = extra.number<uint16_t>();
    Cursor field(extra.take(extra.number<uint16_t>()), damaged);
    for (uint64_t* number : {&entry.size, &entry.packedSize, &entry.offset}) {
      if (tag == kWideFields && *number == kSeeWideField) *number = field.number<uint64_t>();
    }
  }
  directory.take(commentLength);
  return entry;
}

// Other tools may add folders of their own beside it.
std::string topFolder(const std::vector<Entry>& entries) {
  for (const Entry& entry : entries) {
    const std::size_t slash = entry.name.find('/');
    if (slash != std::string::npos && entry.name.substr(slash) == "/data.pkl") return entry.name.substr(0, slash + 1);
  }
  return entries.empty() ? "" : entries.front().name.substr(0, entries.front().name.find('/') + 1);
}

bool inflateInto(std::string_view packed, std::string& out) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  int status = Z_OK;
  while (status == Z_OK) {
    stream.avail_in = std::min<uint64_t>(packed.size() - stream.total_in, UINT32_MAX);
    stream.avail_out = std::min<uint64_t>(out.size() - stream.total_out, UINT32_MAX);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  const bool isWhole = status == Z_STREAM_END && stream.total_out == out.size();
  inflateEnd(&stream);
  return isWhole;
}

std::string unpack(const Reader::Record& record, const std::string& place) {
  std::string bytes = record.isDeflated ? std::string(record.size, 0) : std::string(record.packed.text());
  if (record.isDeflated && !inflateInto(record.packed.text(), bytes))
    rt::raise(ErrorKind::RuntimeError, "{} does not expand to its stated {} bytes", place, record.size);
  // PyTorch can be told to leave checksums out, and then writes zeros.
  if (record.checksum != 0 && crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != record.checksum)
    rt::raise(ErrorKind::RuntimeError, "{} is damaged: its checksum is wrong", place);
  return bytes;
}

bool mayExpand(const Reader::Record& record, uint64_t& spare) {
  const uint64_t excess = record.size - std::min(record.size, kUsualExpansion * record.packed.bytes.size());
  if (excess > spare) return false;
  spare -= excess;
  return true;
}

std::string unpackWithin(const Reader::Record& record, const std::string& place, uint64_t& spare) {
  if (!mayExpand(record, spare)) {
    rt::raise(ErrorKind::RuntimeError, "{} would expand too far, from {} bytes to {}", place,
              record.packed.bytes.size(), record.size);
  }
  return unpack(record, place);
}

}  // namespace

bool isZip(const Content& content) { return content.text().starts_with(kLocalHeader); }

Reader::Reader(std::string path, const Content& content) : path_(std::move(path)) {
  const std::string_view bytes = content.text();
  const std::size_t tail = bytes.size() - std::min(bytes.size(), kEndSize + UINT16_MAX);
  const std::size_t found = bytes.substr(tail).rfind(kEnd);
  if (found == std::string_view::npos) raiseTruncated(path_, bytes);
  const auto damaged = [&] { rt::raise(ErrorKind::RuntimeError, "{} has a damaged zip directory", path_); };
  const auto at = [&](uint64_t offset) {
    return Cursor(bytes.substr(std::min<uint64_t>(offset, bytes.size())), damaged);
  };
  const std::size_t endOffset = tail + found;
  Cursor end(bytes.substr(endOffset), [&] { raiseTruncated(path_, bytes); });
  end.take(10);  // The signature and the disks.
  uint64_t count = end.number<uint16_t>();
  end.number<uint32_t>();
  uint64_t start = end.number<uint32_t>();
  if (endOffset >= kLocatorSize && bytes.substr(endOffset - kLocatorSize).starts_with(kWideEndLocator)) {
    Cursor wideEnd = at(at(endOffset - kLocatorSize + 8).number<uint64_t>());
    if (!wideEnd.take(32).starts_with(kWideEnd)) damaged();
    count = wideEnd.number<uint64_t>();
    wideEnd.number<uint64_t>();
    start = wideEnd.number<uint64_t>();
  }
  std::vector<Entry> entries;
  for (Cursor directory = at(start); entries.size() < count;) entries.push_back(readEntry(directory, damaged));

  const std::string folder = topFolder(entries);
  std::ranges::stable_sort(entries, {}, &Entry::offset);
  uint64_t covered = 0;
  for (const Entry& entry : entries) {
    if (!entry.name.starts_with(folder) || entry.name.ends_with('/')) continue;
    const std::string name = entry.name.substr(folder.size());
    const auto outside = [&] { fail(name, "reaches past the end of the file"); };
    Cursor local(bytes.substr(0, start), outside);
    local.take(entry.offset);
    if (!local.take(kLocalHeaderSize - 2 * sizeof(uint16_t)).starts_with(kLocalHeader)) fail(name, "has no header");
    const auto [nameLength, extraLength] = local.number<std::array<uint16_t, 2>>();
    local.take(nameLength + extraLength);
    const std::size_t begin = local.take(entry.packedSize).data() - bytes.data();
    if (std::exchange(covered, begin + entry.packedSize) > entry.offset) fail(name, "overlaps another");
    if ((entry.flags & kIsEncrypted) != 0) fail(name, "is encrypted");
    if (entry.method != kStored && entry.method != kDeflated)
      fail(name, "is compressed by a method other than deflate");
    if (entry.method == kStored && entry.size != entry.packedSize) fail(name, "has two different sizes");
    const Record record{content.part(begin, entry.packedSize), entry.size, entry.checksum, entry.method == kDeflated};
    if (!records_.emplace(name, record).second) fail(name, "occurs twice");
  }
}

const Reader::Record& Reader::find(std::string_view name) const {
  const auto found = records_.find(name);
  if (found == records_.end()) fail(name, "is missing");
  return found->second;
}

std::string Reader::text(std::string_view name) { return unpackWithin(find(name), placeOf(name), spareForText_); }

Content Reader::data(std::string_view name) {
  const Record& record = find(name);
  return record.isDeflated ? Content::ofBytes(unpackWithin(record, placeOf(name), spareForData_)) : record.packed;
}

std::function<std::string()> Reader::textLater(std::string_view name) {
  if (!has(name) || !mayExpand(find(name), spareForText_)) return nullptr;
  Record record = find(name);
  record.packed = Content::ofBytes(std::string(record.packed.text()));
  return [record, place = placeOf(name)] { return unpack(record, place); };
}

std::string Reader::placeOf(std::string_view name) const { return fmt::format("{}: record '{}'", path_, name); }

void Reader::fail(std::string_view name, std::string_view problem) const {
  rt::raise(ErrorKind::RuntimeError, "{} {}", placeOf(name), problem);
}

}  // namespace taper::archive::zip
