// From indices and masks to places.

// Adds what one index tensor contributes to each picked offset.
TAPER_KERNEL(resolve, ResolveArguments) {
  forEach(given.walk.count, [&](Long at) {
    const Offsets<2> offsets(given.walk, at);
    Long index = load<Long>(given.indices, given.indexType, offsets.of[1]);
    if (index < given.lowest || index >= given.size) {
      report(given.fault, given.faultCode, index, given.dimension, given.size);
      index = 0;
    }
    Long& offset = given.offsets[offsets.of[0]];
    offset = (given.adds ? offset : 0) + (index < 0 ? index + given.size : index) * given.stride;
  });
}

// `totals` has the running count of the true elements.
TAPER_KERNEL(listNonzero, NonzeroArguments) {
  forEach(given.walk.count, [&](Long at) {
    const Long row = at == 0 ? 0 : given.totals[at - 1];
    if (row == given.totals[at]) return;
    for (int axis = 0; axis < given.walk.rank; at /= given.walk.sizes[axis++])
      given.rows[(row + 1) * given.walk.rank - 1 - axis] = at % given.walk.sizes[axis];
  });
}
