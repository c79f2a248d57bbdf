// SHA-512, as FIPS 180-4 defines it.
#pragma once

#include <string>
#include <string_view>

namespace taper::rt {

// The 64 bytes of the digest.
std::string sha512(std::string_view message);

}  // namespace taper::rt
