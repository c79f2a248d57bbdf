// The records that a region's operators would have left on the tape. The specialiser makes them for real, on abstract
// tensors. Those that its results still lead to become a pattern, which the region's last operator copies onto the
// tape. So a tensor that no rule reads is never stored.
#pragma once

#include "jit/residual.h"

namespace taper::jit {

// After the region's results have been materialised. Emits nothing if none has a history or a base.
void emitTapeSegment(Residual& residual);

bool isTapeSegment(const ir::OpDef& op);

}  // namespace taper::jit
