// Copies nodes into the region of a new isolated node, such as a group.
#pragma once

#include "ir/builder.h"

namespace taper::jit {

class Enclosure {
 public:
  // An operand from outside is computed again inside if `isCopied` says so, and is passed in otherwise.
  Enclosure(ir::Node& owner, std::function<bool(const ir::Value&)> isCopied)
      : owner_(owner), isCopied_(std::move(isCopied)) {}

  void copyIn(const ir::Node& node);

  // The owner's new result, for a value whose node has been copied in.
  ir::Value* addResult(ir::Value& original);

  void close();

 private:
  ir::Node& owner_;
  std::function<bool(const ir::Value&)> isCopied_;
  ir::Mapping inside_;
  std::vector<ir::Value*> results_;
};

}  // namespace taper::jit
