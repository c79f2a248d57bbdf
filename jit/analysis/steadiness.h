// Which values of a flat graph stay the same from one run to the next, for as long as the weights do.
#pragma once

#include "ir/graph.h"

namespace taper::jit {

class Steadiness {
 public:
  explicit Steadiness(const ir::Block& body);

  // Weight for constants, and for what follows from them and from weights without taking far more memory.
  ir::Trust trustOf(const ir::Value& value) const { return factsOf(value).trust; }
  bool isWeight(const ir::Value& value) const { return trustOf(value) == ir::Trust::Weight; }

  // Whether fetching the value is better than working it out inside a kernel.
  bool isWorthKeeping(const ir::Value& value) const { return isWeight(value) && factsOf(value).isCostly; }

 private:
  struct Facts {
    ir::Trust trust = ir::Trust::None;
    std::int64_t sourceBytes = 0;
    bool isCostly = false;
  };

  Facts factsOf(const ir::Value& value) const;
  Facts derive(const ir::Node& node) const;

  std::unordered_map<const ir::Value*, Facts> facts_;
};

}  // namespace taper::jit
