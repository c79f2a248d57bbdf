// SHA-512, as FIPS 180-4 defines it. `random` needs it to turn text into a seed.
#pragma once

#include <string>
#include <string_view>

namespace taper::stdlib {

// The 64 bytes of the digest.
std::string sha512(std::string_view message);

}  // namespace taper::stdlib
