// Defined before it: `From` and `To`.

TAPER_KERNEL(copy, CopyArguments) {
  forEach(given.walk.count, [&](Long at) {
    const Offsets<2> offsets(given.walk, at);
    static_cast<To*>(given.output)[offsets.of[0]] = convert<To>(static_cast<const From*>(given.input)[offsets.of[1]]);
  });
}

TAPER_KERNEL(fill, CopyArguments) {
  const To value = reinterpret<To>(Pack<Long, 2>{{given.bits[0], given.bits[1]}});
  forEach(given.walk.count, [&](Long at) { static_cast<To*>(given.output)[Offsets<2>(given.walk, at).of[0]] = value; });
}

TAPER_KERNEL(iota, CopyArguments) {
  forEach(given.walk.count, [&](Long at) { static_cast<To*>(given.output)[at] = convert<To>(at); });
}
