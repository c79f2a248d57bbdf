#include "jit/history.h"

#include "ir/pattern.h"
#include "runtime/str.h"

namespace taper::jit {
namespace {

Place kindOf(Place place, const rt::Layout& layout) {
  rt::Dims sizes = layout.sizes;
  std::ranges::replace_if(sizes, [](std::int64_t size) { return size > 1; }, ir::kVaries);
  const rt::Layout widest = ir::generalise(layout, sizes, rt::Dims::filled(layout.rank(), ir::kVaries));
  place = within(within(place, static_cast<int>(layout.dtype)), static_cast<int>(layout.tracking));
  place = within(place, static_cast<int>(layout.device));
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension)
    place = within(within(place, widest.sizes[dimension]), widest.strides[dimension]);
  return place;
}

}  // namespace

bool History::hasVaried(const std::string& path, const rt::Value& example) {
  const rt::Value& before = assumed_.emplace(path, example).first->second;
  const bool same = before.isSame(example) ||
                    (before.is(rt::Tag::Str) && example.is(rt::Tag::Str) && rt::textOf(before) == rt::textOf(example));
  if (!same && before.tag() == example.tag()) varying_.insert(path);
  return varying_.contains(path);
}

History::Shapes& History::merge(Place place, const rt::Layout& layout) {
  Shapes& shapes = shapes_.try_emplace(kindOf(place, layout), Shapes{layout, attempts}).first->second;
  if (shapes.merged.rank() != layout.rank()) shapes.merged = layout;
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension) {
    if (shapes.merged.sizes[dimension] != layout.sizes[dimension]) shapes.merged.sizes[dimension] = ir::kVaries;
    if (shapes.merged.strides[dimension] != layout.strides[dimension]) shapes.merged.strides[dimension] = ir::kVaries;
  }
  return shapes;
}

}  // namespace taper::jit
