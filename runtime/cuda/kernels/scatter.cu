// Scattering that combines. Defined before it: `Element`, the type `Compute` that it is combined in, and pick.cu.

template <int Bytes>
struct WordFor {
  using Type = uint32;
};

template <>
struct WordFor<sizeof(uint64)> {
  using Type = uint64;
};

// An element narrower than the narrowest atomic word is updated within the word that holds it.
template <typename Combine>
void update(Element& place, Compute value, Combine combine) {
  using Word = typename WordFor<sizeof(Element)>::Type;
  const uint64 address = reinterpret_cast<uint64>(&place);
  Word* const word = reinterpret_cast<Word*>(address - address % sizeof(Word));
  const int shift = 8 * (address % sizeof(Word));
  const Word mask = ~Word(0) >> 8 * (sizeof(Word) - sizeof(Element)) << shift;
  for (Word seen = *word, expected = ~seen; seen != expected;) {
    const Element next = convert<Element>(combine(convert<Compute>(reinterpret<Element>(seen >> shift)), value));
    Word bits = 0;
    memcpy(&bits, &next, sizeof next);
    expected = seen;
    seen = atomicCAS(word, expected, (expected & ~mask) | bits << shift);
  }
}

template <typename Combine>
void updateEach(const PickArguments& given, Combine combine) {
  forEachPick(given, [&](Element& value, Element& place) { update(place, convert<Compute>(value), combine); });
}

template <typename T>
T product(T a, T b) {
  if constexpr (kIsFloat<T>) {
    return a * b;
  } else {
    return uint64(a) * uint64(b);
  }
}

template <typename T>
void addEach(const PickArguments& given) {
  if constexpr (kIsFloat<T> || kIsSame<T, int32>) {
    forEachPick(given, [](T& value, T& place) { atomicAdd(&place, value); });
  } else if constexpr (sizeof(T) == sizeof(uint64)) {
    forEachPick(given, [](T& value, T& place) { atomicAdd(reinterpret_cast<uint64*>(&place), uint64(value)); });
  } else {
    updateEach(given, [](Compute a, Compute b) { return a + b; });
  }
}

TAPER_KERNEL(add, PickArguments) { addEach<Element>(given); }

TAPER_KERNEL(multiply, PickArguments) {
  updateEach(given, [](Compute a, Compute b) { return product(a, b); });
}

TAPER_KERNEL(maximum, PickArguments) {
  updateEach(given, [](Compute old, Compute value) { return value != value || value > old ? value : old; });
}

TAPER_KERNEL(minimum, PickArguments) {
  updateEach(given, [](Compute old, Compute value) { return value != value || value < old ? value : old; });
}
