// The numbers that the zip format's reader and writer share.
#pragma once

#include <cstdint>
#include <string_view>

namespace taper::archive::zip {

inline constexpr std::string_view kLocalHeader = "PK\3\4";
inline constexpr std::string_view kCentralHeader = "PK\1\2";
inline constexpr std::string_view kEnd = "PK\5\6";
inline constexpr std::string_view kWideEnd = "PK\6\6";
inline constexpr std::string_view kWideEndLocator = "PK\6\7";

// A field with this value has its real one in the extra field tagged kWideFields.
inline constexpr std::uint32_t kSeeWideField = UINT32_MAX;
inline constexpr std::uint16_t kWideFields = 1;

inline constexpr std::uint16_t kStored = 0;
inline constexpr std::uint16_t kDeflated = 8;

}  // namespace taper::archive::zip
