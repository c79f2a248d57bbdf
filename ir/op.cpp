#include "ir/op.h"

#include <array>
#include <stdexcept>
#include <string>

#include "ir/derivative.h"
#include "ir/ops/groups.h"
#include "ir/placement.h"

namespace taper::ir {
namespace {

constexpr Effects kAnything = kRaises | kReads | kWrites | kAllocates | kWorld | kCallsScript;

constexpr OpDef form(std::string_view name, Form kind, Effects effects = kPure) {
  return {name, effects, nullptr, nullptr, kind};
}

// In the order of Form. The effects of a form with regions are those of the nodes in them.
constexpr std::array kForms = {
    form("constant", Form::Constant),
    form("block", Form::Block),
    form("if", Form::If),
    form("loop", Form::Loop, kWorld),  // It may never end.
    form("try", Form::Try),
    form("group", Form::Group),
    form("once", Form::Once),
    form("replay", Form::Replay),
    form("call", Form::Call, kAnything),
    form("dynamic", Form::Dynamic, kAnything),
    form("yield", Form::Yield, kAnything),
    form("resume", Form::Resume, kAnything),
    form("global.get", Form::GlobalGet, kReads),
    form("global.set", Form::GlobalSet, kWorld),
    form("isa", Form::IsA),
    form("cast", Form::Cast, kRaises),
    form("refine", Form::Refine),
    form("guard", Form::Guard, kRaises),
    form("exit", Form::Exit),
    form("continue", Form::Continue),
    form("return", Form::Return),
    form("raise", Form::Raise, kRaises),
    form("unreachable", Form::Unreachable, kRaises),
};

}  // namespace

void Registry::add(const OpDef& op) {
  if (!byName_.emplace(op.name(), &ops_.emplace_back(op)).second) {
    throw std::logic_error("operator defined twice: " + std::string(op.name()));
  }
  ops_.back().computesTensors = op.name().starts_with("tensor.") && op.has(kReads) && op.has(kAllocates);
  ops_.back().placement = placementOf(ops_.back());
  ops_.back().derivative = derivativeOf(ops_.back());
}

const OpDef* Registry::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

Registry& registry() {
  static Registry instance = [] {
    Registry ops;
    for (const OpDef& each : kForms) ops.add(each);
    for (const auto addGroup :
         {addNumberOps, addStringOps, addBytesOps, addContainerOps, addObjectOps, addTensorOps, addArithmeticOps,
          addElementaryOps, addReductionOps, addComplexFormulas, addIndexingOps, addAlgorithmOps, addRecurrenceOps,
          addRandomOps, addCudaOps, addSettingOps, addTapeOps}) {
      addGroup(ops);
    }
    return ops;
  }();
  return instance;
}

const OpDef& op(std::string_view name) {
  const OpDef* found = registry().find(name);
  if (!found) throw std::logic_error("no operator named " + std::string(name));
  return *found;
}

const OpDef& op(Form form) { return registry().all()[static_cast<std::size_t>(form) - 1]; }

}  // namespace taper::ir
