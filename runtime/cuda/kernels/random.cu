// Philox 4x32-10, from Salmon, Moraes, Dror and Shaw (2011). An element's bits depend only on the seed, the number of
// the draw and the element's position. Defined before it: `Real`.

struct Bits {
  Bits(const RandomArguments& given, uint64 position) {
    uint32 a = position, b = position >> 32, c = given.draw, d = given.draw >> 32;
    uint32 key = given.seed, otherKey = given.seed >> 32;
#pragma unroll
    for (int round = 0; round < 10; ++round, key += 0x9E3779B9, otherKey += 0xBB67AE85) {
      const uint64 left = uint64(a) * 0xD2511F53;
      const uint64 right = uint64(c) * 0xCD9E8D57;
      a = uint32(right >> 32) ^ b ^ key;
      b = uint32(right);
      c = uint32(left >> 32) ^ d ^ otherKey;
      d = uint32(left);
    }
    first = uint64(a) << 32 | b;
    second = uint64(c) << 32 | d;
  }

  uint64 first;
  uint64 second;
};

// In [0, 1).
inline Real shareOf(uint64 bits) {
  return kIsSame<Real, float> ? Real(uint32(bits >> 40)) * 0x1p-24F : Real(bits >> 11) * 0x1p-53F;
}

template <typename Draw>
void drawEach(const RandomArguments& given, Draw draw) {
  forEach(given.walk.count, [&](Long at) {
    store(given.output, given.outputType, Offsets<1>(given.walk, at).of[0], draw(Bits(given, at)));
  });
}

TAPER_KERNEL(uniform, RandomArguments) {
  drawEach(given, [&](Bits bits) { return shareOf(bits.first) * Real(given.scale) + Real(given.shift); });
}

TAPER_KERNEL(normal, RandomArguments) {
  drawEach(given, [&](Bits bits) {
    const Real radius = sqrt(-2 * log(1 - shareOf(bits.first)));
    return radius * cos(Real(6.283185307179586) * shareOf(bits.second)) * Real(given.scale) + Real(given.shift);
  });
}

TAPER_KERNEL(integers, RandomArguments) {
  drawEach(given,
           [&](Bits bits) { return int64((given.range == 0 ? bits.first : bits.first % given.range) + given.low); });
}
