// Non-maximum suppression: all the overlaps at once, then one block goes down the list. Defined before it: `Real`.

struct Box {
  Real area() const { return (right - left) * (bottom - top); }

  Real left, top, right, bottom;
};

inline Real sharedLength(Real low, Real high, Real otherLow, Real otherHigh) {
  const Real length = (otherHigh < high ? otherHigh : high) - (low < otherLow ? otherLow : low);
  return length > 0 ? length : 0;
}

// Each box has a bit for each later one. The extra row comes out as zeros.
TAPER_KERNEL(findOverlaps, BoxArguments) {
  const Box* const boxes = static_cast<const Box*>(given.corners);
  forEach((given.count + 1) * given.words, [&](Long item) {
    const Long best = item / given.words;
    const Long first = item % given.words * kBoxesInWord;
    uint64 bits = 0;
    for (Long other = first > best ? first : best + 1; other < first + kBoxesInWord && other < given.count; ++other) {
      const Box a = boxes[best];
      const Box b = boxes[other];
      const Real shared =
          sharedLength(a.left, a.right, b.left, b.right) * sharedLength(a.top, a.bottom, b.top, b.bottom);
      bits |= uint64(shared / (a.area() + b.area() - shared) > given.threshold) << (other - first);
    }
    given.overlaps[item] = bits;
  });
}

TAPER_KERNEL(keepBest, BoxArguments) {
  uint64* const removed = given.overlaps + given.count * given.words;
  for (Long word = 0; word < given.words; ++word) {
    const uint64* const rows = given.overlaps + word * kBoxesInWord * given.words;
    const Long rest = given.count - word * kBoxesInWord;
    const int count = rest < kBoxesInWord ? rest : kBoxesInWord;
    uint64 gone = removed[word];
    for (int box = 0; box < count; ++box) gone |= (gone >> box & 1) != 0 ? 0 : rows[box * given.words + word];
    if (threadIdx.x < count) given.kept[word * kBoxesInWord + threadIdx.x] = (gone >> threadIdx.x & 1) == 0;
    for (Long later = word + 1 + threadIdx.x; later < given.words; later += blockDim.x) {
      uint64 bits = removed[later];
      for (int box = 0; box < count; ++box) bits |= (gone >> box & 1) != 0 ? 0 : rows[box * given.words + later];
      removed[later] = bits;
    }
    __syncthreads();
  }
}
