// How far the optimiser may restate a region's products. Each way raises on numbers that it would get wrong, and the
// region's next version then has the next one.
#pragma once

#include <cstdint>

namespace taper::jit {

enum class Liberty : std::uint8_t { Winograd, Packing, None };

}  // namespace taper::jit
