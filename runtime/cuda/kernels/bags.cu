// A thread pools one column of one bag. Defined before it: `Sum`.

TAPER_KERNEL(poolRows, BagArguments) {
  forEach(given.bags * given.width, [&](Long item) {
    const Long bag = item / given.width;
    const Long start = given.offsets[bag];
    Long stop = bag + 1 < given.offsetCount ? given.offsets[bag + 1] : given.indexCount;
    if (start < 0 || start > stop || stop > given.indexCount || (bag == 0 && start != 0)) {
      report(given.fault, given.faultCode, start, -1, given.indexCount);
      stop = start;
    }
    Sum total = 0;
    Long count = 0;
    for (Long at = start; at < stop; ++at) {
      const Long row = given.indices[at];
      if (row < 0 || row >= given.rows) {
        report(given.fault, given.faultCode, row, 0, given.rows);
      } else if (row != given.padding) {
        const Sum value = load<Sum>(given.table, given.tableType, row * given.width + item % given.width);
        const Sum weight = given.weights ? static_cast<const Sum*>(given.weights)[at] : 1;
        total = given.maximises && count > 0 ? (total < value ? value : total) : total + weight * value;
        ++count;
      }
    }
    static_cast<Sum*>(given.output)[item] = given.averages && count > 1 ? total / count : total;
  });
}
