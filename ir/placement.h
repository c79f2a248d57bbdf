// Which device an operator runs on. It is that of its tensors, and an operator with no kernel there goes through the
// host.
#pragma once

#include "ir/op.h"

namespace taper::ir {

Placement placementOf(const OpDef& op);

}  // namespace taper::ir
