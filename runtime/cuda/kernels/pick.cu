// Gathering and scattering. Defined before it: `Element`.

template <typename Visit>
void forEachPick(const PickArguments& given, Visit visit) {
  forEach(given.walk.count, [&](Long at) {
    const Offsets<3> offsets(given.walk, at);
    visit(static_cast<Element*>(given.values)[offsets.of[0]],
          static_cast<Element*>(given.table)[offsets.of[1] + given.offsets[offsets.of[2]]]);
  });
}

TAPER_KERNEL(take, PickArguments) {
  forEachPick(given, [](Element& value, Element& place) { value = place; });
}

TAPER_KERNEL(replace, PickArguments) {
  forEachPick(given, [](Element& value, Element& place) { place = value; });
}
