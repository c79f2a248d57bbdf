// Where the fields of values and objects lie, in bytes. Native code reads and writes them itself.
#pragma once

#include <cstddef>

#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::rt {

// Both compilers allow it for any class with no virtual base.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
struct Offsets {
  static constexpr std::size_t kBits = offsetof(Value, bits_);
  static constexpr std::size_t kTag = offsetof(Value, tag_);
  static constexpr std::size_t kReferences = offsetof(Object, references);
  static constexpr std::size_t kCandidate = offsetof(Container, candidate);
  static constexpr std::size_t kListKind = offsetof(List, kind_);
  static constexpr std::size_t kListData = offsetof(List, data_);
  static constexpr std::size_t kListSize = offsetof(List, size_);
  static constexpr std::size_t kListCapacity = offsetof(List, capacity_);
  static constexpr std::size_t kTupleSize = offsetof(Tuple, size);
  static constexpr std::size_t kTupleType = offsetof(Tuple, type);
  static constexpr std::size_t kSlotCount = offsetof(Instance, slotCount);
  static constexpr std::size_t kInstanceType = offsetof(Instance, type);
  static constexpr std::size_t kClassId = offsetof(Class, id);
  static constexpr std::size_t kFunctionId = offsetof(Function, id);
  static constexpr std::size_t kCaptureCount = offsetof(Function, captureCount);
  static constexpr std::size_t kCellValue = offsetof(Cell, value);
  static constexpr std::size_t kStrBytes = offsetof(Str, bytes_);
  static constexpr std::size_t kStrLength = offsetof(Str, length_);
  static constexpr std::size_t kEntries = offsetof(Dict, entries_);
  static constexpr std::size_t kEntryCount = offsetof(Dict, count_);
  static constexpr std::size_t kTableSize = offsetof(Dict, size_);
  static constexpr std::size_t kEntryKey = offsetof(Dict::Entry, key);
  static constexpr std::size_t kEntryValue = offsetof(Dict::Entry, value);
};
#pragma GCC diagnostic pop

// The first word of a new object.
constexpr std::uint64_t headerOf(Tag tag) { return 1U | std::uint64_t{static_cast<std::uint8_t>(tag)} << 32U; }
static_assert(sizeof(Object) == sizeof(std::uint64_t) && offsetof(Object, tag) == 4 && Offsets::kReferences == 0);

}  // namespace taper::rt
