// The opcodes and names that the pickle reader and writer share.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace taper::archive::pickle {

// clang-format off
enum class Opcode : std::uint8_t {
  Protocol = 0x80, Frame = 0x95, Stop = '.', Mark = '(',
  None = 'N', True = 0x88, False = 0x89, Int1 = 'K', Int2 = 'M', Int4 = 'J', Long = 0x8A, Float = 'G',
  Text1 = 0x8C, Text4 = 'X', Text8 = 0x8D, OldText1 = 'U', OldText4 = 'T', Bytes1 = 'C', Bytes4 = 'B', Bytes8 = 0x8E,
  EmptyTuple = ')', Tuple1 = 0x85, Tuple2 = 0x86, Tuple3 = 0x87, Tuple = 't',
  EmptyList = ']', Append = 'a', Appends = 'e',
  EmptyDict = '}', SetItem = 's', SetItems = 'u', EmptySet = 0x8F, AddItems = 0x90,
  Put1 = 'q', Put4 = 'r', Memoise = 0x94, Get1 = 'h', Get4 = 'j',
  Global = 'c', StackGlobal = 0x93, Reduce = 'R', NewObject = 0x81, Build = 'b', PersistentId = 'Q',
};
// clang-format on

// The class of a storage is "torch.NAMEStorage". In the order of rt::DType.
inline constexpr auto kStorageNames =
    std::to_array<std::string_view>({"Bool", "Byte", "Char", "Short", "Int", "Long", "UInt16", "UInt32", "UInt64",
                                     "Half", "BFloat16", "Float", "Double", "ComplexFloat", "ComplexDouble"});

}  // namespace taper::archive::pickle
