// Every size and offset is written in its 64-bit form, so that large files take no other path than small ones.
#include "archive/zip/writer.h"

#include <zlib.h>

#include "archive/zip/format.h"

namespace taper::archive::zip {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;

constexpr uint16_t kWideVersion = 45;
constexpr uint16_t kNameIsUtf8 = 1U << 11U;
constexpr uint16_t kFirstDate = 1U << 5U | 1U;  // 1 January 1980.
constexpr std::string_view kPaddingTag = "FB";

template <typename Number>
void append(std::string& bytes, std::initializer_list<uint64_t> numbers) {
  for (const uint64_t number : numbers) appendNumber(bytes, static_cast<Number>(number));
}

}  // namespace

void Writer::write(std::string_view bytes) {
  sink_(bytes);
  offset_ += bytes.size();
}

void Writer::add(std::string_view name, std::string_view bytes) {
  std::string common;
  append<uint16_t>(common, {kWideVersion, kNameIsUtf8, kStored, 0, kFirstDate});
  append<uint32_t>(
      common, {crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()), kSeeWideField, kSeeWideField});
  append<uint16_t>(common, {name.size()});
  const auto wideFields = [](std::initializer_list<uint64_t> numbers) {
    std::string field;
    append<uint16_t>(field, {kWideFields, numbers.size() * sizeof(uint64_t)});
    append<uint64_t>(field, numbers);
    return field;
  };

  const std::string centralExtra = wideFields({bytes.size(), bytes.size(), offset_});
  directory_ += kCentralHeader;
  append<uint16_t>(directory_, {kWideVersion});
  directory_ += common;
  append<uint16_t>(directory_, {centralExtra.size(), 0, 0, 0});
  append<uint32_t>(directory_, {0, kSeeWideField});
  directory_.append(name).append(centralExtra);
  ++count_;

  std::string header = std::string(kLocalHeader) + common;
  std::string extra = wideFields({bytes.size(), bytes.size()}).append(kPaddingTag);
  const uint64_t end = offset_ + header.size() + name.size() + extra.size() + 2 * sizeof(uint16_t);
  const uint64_t padding = -end % rt::Storage::kAlignment;
  append<uint16_t>(extra, {padding});
  extra.append(padding, 0);
  append<uint16_t>(header, {extra.size()});
  write(header.append(name).append(extra));
  write(bytes);
}

void Writer::finish() {
  constexpr uint64_t kRestOfWideEnd = 44;
  std::string end(kWideEnd);
  append<uint64_t>(end, {kRestOfWideEnd});
  append<uint16_t>(end, {kWideVersion, kWideVersion});
  append<uint32_t>(end, {0, 0});
  append<uint64_t>(end, {count_, count_, directory_.size(), offset_});
  end += kWideEndLocator;
  append<uint32_t>(end, {0});
  append<uint64_t>(end, {offset_ + directory_.size()});
  append<uint32_t>(end, {1});
  end += kEnd;
  append<uint16_t>(end, {0, 0, UINT16_MAX, UINT16_MAX});
  append<uint32_t>(end, {kSeeWideField, kSeeWideField});
  append<uint16_t>(end, {0});
  write(directory_ + end);
}

}  // namespace taper::archive::zip
