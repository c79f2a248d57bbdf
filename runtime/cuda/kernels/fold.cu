// One reduction, and its running form. Defined before it: `Compute` and `formula`.

inline Compute combine(Compute a, Compute b) { return formula(a, b, b); }

// Each row of the grid reduces one share.
TAPER_KERNEL(fold, FoldArguments) {
  const int teams = kBlockThreads / given.team;
  const int lane = given.teamIsAdjacent ? threadIdx.x % given.team : threadIdx.x / teams;
  const Long item = Long(blockIdx.x) * teams + (given.teamIsAdjacent ? threadIdx.x / given.team : threadIdx.x % teams);
  const Long length = item < given.kept.count ? given.reduced.count : 0;
  const Long start = Offsets<1>(given.kept, item).of[0];
  Compute total = reinterpret<Compute>(given.identity);
  for (Long at = Long(blockIdx.y) * given.team + lane; at < length; at += Long(gridDim.y) * given.team)
    total = combine(total, load<Compute>(given.input, given.inputType, start + Offsets<1>(given.reduced, at).of[0]));
  total = acrossSpaced<kBlockThreads>(total, lane, given.team, given.teamIsAdjacent ? 1 : teams,
                                      [](Compute a, Compute b) { return combine(a, b); });
  if (lane == 0 && item < given.kept.count)
    static_cast<Compute*>(given.output)[blockIdx.y * given.kept.count + item] = total;
}

TAPER_KERNEL(scanLines, ScanArguments) {
  forEach(given.lines, [&](Long line) {
    Compute* const values =
        static_cast<Compute*>(given.values) + line / given.inner * given.length * given.inner + line % given.inner;
    Compute total = values[0];
    for (Long at = 1; at < given.length; ++at)
      values[at * given.inner] = total = combine(total, values[at * given.inner]);
  });
}

// A block scans one tile of a dense line.
TAPER_KERNEL(scanTiles, ScanArguments) {
  const Long tiles = (given.length + kScanTile - 1) / kScanTile;
  const Long first = blockIdx.x % tiles * kScanTile + threadIdx.x * kScannedByThread;
  Compute* const values = static_cast<Compute*>(given.values) + blockIdx.x / tiles * given.length;
  const Compute identity = reinterpret<Compute>(given.identity);
  Compute own[kScannedByThread];
  Compute total = identity;
#pragma unroll
  for (int at = 0; at < kScannedByThread; ++at)
    own[at] = total = first + at < given.length ? combine(total, values[first + at]) : total;

  const int lane = threadIdx.x % kWarp;
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const Compute earlier = __shfl_up_sync(kWholeWarp, total, distance);
    if (lane >= distance) total = combine(earlier, total);
  }
  Compute* const warps = sharedSpace<Compute, kBlockThreads / kWarp>();
  if (lane == kWarp - 1) warps[threadIdx.x / kWarp] = total;
  __syncthreads();
  const Compute inWarp = __shfl_up_sync(kWholeWarp, total, 1);
  Compute before = identity;
  for (int warp = 0; warp < threadIdx.x / kWarp; ++warp) before = combine(before, warps[warp]);
  if (given.totals && threadIdx.x == kBlockThreads - 1)
    static_cast<Compute*>(given.totals)[blockIdx.x] = combine(before, total);
  if (lane > 0) before = combine(before, inWarp);
#pragma unroll
  for (int at = 0; at < kScannedByThread; ++at) {
    if (first + at < given.length) values[first + at] = combine(before, own[at]);
  }
}

// Once the tiles' totals have themselves been scanned.
TAPER_KERNEL(spreadTotals, ScanArguments) {
  const Long tiles = (given.length + kScanTile - 1) / kScanTile;
  forEach(given.lines * given.length, [&](Long at) {
    const Long tile = at % given.length / kScanTile;
    Compute& value = static_cast<Compute*>(given.values)[at];
    if (tile > 0) value = combine(static_cast<Compute*>(given.totals)[at / given.length * tiles + tile - 1], value);
  });
}
