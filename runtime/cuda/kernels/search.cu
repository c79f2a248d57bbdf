// Defined before it: `Element`.

TAPER_KERNEL(search, SearchArguments) {
  forEach(given.count, [&](Long at) {
    const Element* const row = static_cast<const Element*>(given.rows) + at / given.perRow * given.length;
    const Element value = static_cast<const Element*>(given.sought)[at];
    Long low = 0;
    for (Long high = given.length; low < high;) {
      const Long middle = low + (high - low) / 2;
      const bool isBefore = given.afterEqual ? !(row[middle] > value) : !(row[middle] >= value);
      (isBefore ? low : high) = middle + (isBefore ? 1 : 0);
    }
    given.places[at] = low;
  });
}
