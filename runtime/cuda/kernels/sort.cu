// A bitonic network, in the form whose every comparison ascends. Positions break ties, which makes it stable.

constexpr SortEntry padding() { return {~0ULL, 0x7FFFFFFFFFFFFFFF}; }

// Unsigned keys in the order of the numbers. NaN is greatest, and the two zeros are equal.
inline uint64 keyAt(const SortArguments& given, Long at) {
  constexpr uint64 kSign = 1ULL << 63;
  if (!isFloating(given.inputType)) return load<uint64>(given.input, given.inputType, at) ^ kSign;
  const double value = load<double>(given.input, given.inputType, at);
  const uint64 bits = value == 0 ? 0 : reinterpret<uint64>(value);
  return value != value ? ~0ULL : bits >= kSign ? ~bits : bits | kSign;
}

TAPER_KERNEL(makeEntries, SortArguments) {
  forEach(given.count, [&](Long at) {
    const Long row = at / given.width;
    const Long position = at % given.width;
    if (row >= given.rows || position >= given.length) return void(given.entries[at] = padding());
    const uint64 key = keyAt(given, row * given.length + position);
    given.entries[at] = {given.descends ? ~key : key, position};
  });
}

template <typename Index>
void orderPair(SortEntry* entries, Index pair, Index half, bool flips) {
  const Index low = 2 * pair - (pair & (half - 1));
  const Index high = flips ? low ^ (2 * half - 1) : low + half;
  const SortEntry a = entries[low];
  const SortEntry b = entries[high];
  if (a.key < b.key || (a.key == b.key && a.position <= b.position)) return;
  entries[low] = b;
  entries[high] = a;
}

// With `flips` it sorts each run of 2 * half. Without, it only finishes a merge from that distance down.
TAPER_KERNEL(sortTiles, SortArguments) {
  __shared__ SortEntry tile[kSortTile];
  SortEntry* const entries = given.entries + Long(blockIdx.x) * 2 * blockDim.x;
  for (int at = threadIdx.x; at < 2 * blockDim.x; at += blockDim.x) tile[at] = entries[at];
  for (int merged = given.flips ? 1 : given.half; merged <= given.half; merged *= 2) {
    for (int half = merged; half > 0; half /= 2) {
      __syncthreads();
      orderPair<int>(tile, threadIdx.x, half, given.flips && half == merged);
    }
  }
  __syncthreads();
  for (int at = threadIdx.x; at < 2 * blockDim.x; at += blockDim.x) entries[at] = tile[at];
}

TAPER_KERNEL(mergeAcrossTiles, SortArguments) {
  forEach(given.count / 2, [&](Long pair) { orderPair(given.entries, pair, given.half, given.flips); });
}

// Keeps the first `length` entries of each of `rows` sorted tiles of `input`.
TAPER_KERNEL(keepLeading, SortArguments) {
  forEach(given.count, [&](Long at) {
    const Long tile = at / given.length;
    const auto* const tiles = static_cast<const SortEntry*>(given.input);
    given.entries[at] = tile < given.rows ? tiles[tile * kSortTile + at % given.length] : padding();
  });
}

TAPER_KERNEL(listPositions, SortArguments) {
  forEach(given.rows * given.length, [&](Long at) {
    static_cast<Long*>(given.output)[at] = given.entries[at / given.length * given.width + at % given.length].position;
  });
}
