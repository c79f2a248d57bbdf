#include <algorithm>

#include "jit/analysis/steadiness.h"
#include "jit/analysis/uses.h"
#include "jit/passes/enclosure.h"
#include "jit/passes/passes.h"
#include "jit/passes/rewriter.h"

namespace taper::jit {
namespace {

class Freezer {
 public:
  explicit Freezer(ir::Function& function) : uses_(function.body), steadiness_(function.body), rewriter_(function) {}

  void run() {
    rewriter_.run([this](const ir::Node& node) {
      const bool isFrozen = node.op->computesTensors && canVanish(*node.result()) && isNeeded(*node.result());
      if (isFrozen) freeze(node);
      return isFrozen;
    });
  }

 private:
  // The program could write to a tensor that escapes, so that has to be made afresh each time.
  bool canVanish(const ir::Value& value) const { return steadiness_.isWorthKeeping(value) && !uses_.escapes(value); }

  bool isNeeded(const ir::Value& value) const {
    return std::ranges::any_of(uses_.of(value), [&](const ir::Node* user) {
      return user->results.size() != 1 || !canVanish(*user->result()) ||
             (user->op->has(ir::kViews) && isNeeded(*user->result()));
    });
  }

  // The region has all the way from the weights, or from other frozen values.
  void freeze(const ir::Node& last) {
    Enclosure once(rewriter_.builder().add(ir::Form::Once), [](const ir::Value& operand) {
      return operand.trust == ir::Trust::None && operand.node->form() != ir::Form::Once;
    });
    once.copyIn(last);
    rewriter_.replace(*last.result(), once.addResult(*last.result()));
    once.close();
  }

  Uses uses_;
  Steadiness steadiness_;
  Rewriter rewriter_;
};

}  // namespace

void freezeWeights(ir::Function& function) {
  Freezer(function).run();
  removeDeadCode(function);
}

}  // namespace taper::jit
