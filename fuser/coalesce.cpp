#include <algorithm>

#include "fuser/lower.h"

namespace taper::fuser {

// The outer variable gets the extent 1 and the inner one takes over its range, so no expression has to change.
void coalesce(Stage& stage) {
  std::vector<std::int64_t>& extents = stage.expressions->extents;
  std::vector<std::vector<Variable>*> binders;
  std::vector<const Affine*> addresses;
  for (Assignment& assignment : stage.assignments) {
    binders.push_back(&assignment.variables);
    addresses.push_back(&assignment.target.address);
  }
  for (Reduction& reduction : stage.expressions->reductions) binders.push_back(&reduction.variables);
  for (const Access& access : stage.expressions->accesses) addresses.push_back(&access.address);

  const auto canMerge = [&](Variable outer, Variable inner) {
    const auto bindsTogether = [&](const std::vector<Variable>* binder) {
      return std::ranges::count(*binder, outer) == std::ranges::count(*binder, inner);
    };
    const auto crossesEvenly = [&](const Affine* address) {
      return address->coefficient(outer) == address->coefficient(inner) * extents[inner];
    };
    return std::ranges::all_of(binders, bindsTogether) && std::ranges::all_of(addresses, crossesEvenly);
  };
  for (const std::vector<Variable>* binder : binders) {
    for (std::size_t inner = binder->size(); inner-- > 1;) {
      const Variable outer = (*binder)[inner - 1];
      if (!canMerge(outer, (*binder)[inner])) continue;
      extents[(*binder)[inner]] *= std::exchange(extents[outer], 1);
      for (std::vector<Variable>* each : binders) std::erase(*each, outer);
    }
  }
}

}  // namespace taper::fuser
