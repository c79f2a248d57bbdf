#include "frontend/variable_uses.h"

#include <algorithm>

namespace taper::frontend {

VariableUses::VariableUses(const Instance& instance)
    : uses_(instance.namedVariables + instance.hiddenAreCursors.size()) {
  number(instance.steps);
  findOutputs(instance.steps, std::nullopt);
}

void VariableUses::number(const Steps& steps) {
  regions_[&steps].begin = count_;
  for (const Step& step : steps) {
    for (const Steps& region : step.regions) number(region);
    if (step.kind == Step::Kind::Operation) continue;
    Uses& uses = uses_[step.variable];
    if (!std::exchange(uses.isSeen, true) && step.kind == Step::Kind::Write) uses.home = &steps;
    if (step.kind == Step::Kind::Read) uses.lastRead = count_++;
  }
  regions_[&steps].end = count_;
}

const std::vector<std::size_t>& VariableUses::findOutputs(const Steps& steps, std::optional<int> loopBegin) {
  std::vector<std::size_t> assigned;
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::Write && isRead(step.variable)) assigned.push_back(step.variable);
    for (const Steps& inner : step.regions) {
      const bool isOutermostLoop = !loopBegin && step.op->form == ir::Form::Loop;
      std::ranges::copy(findOutputs(inner, isOutermostLoop ? regions_.at(&inner).begin : loopBegin),
                        std::back_inserter(assigned));
    }
  }
  std::ranges::sort(assigned);
  assigned.erase(std::ranges::unique(assigned).begin(), assigned.end());
  Region& region = regions_.at(&steps);
  for (const std::size_t variable : assigned) {
    // A loop can come round to an earlier read inside it, unless the variable is always assigned before that.
    const Uses& uses = uses_[variable];
    const bool comesRound = loopBegin && uses.lastRead >= *loopBegin && uses.home != &steps;
    const bool isLocal = uses.lastRead < region.end && !comesRound;
    (isLocal ? region.locals : region.outputs).push_back(variable);
  }
  return region.outputs;
}

}  // namespace taper::frontend
