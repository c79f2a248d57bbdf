// The groups of native operators, one per file.
#pragma once

#include "ir/op.h"

namespace taper::stdlib {

// Of a call to the operating system.
inline constexpr ir::Effects kMayFail = ir::kWorld | ir::kRaises;

void addCalendarBindings(ir::Registry& ops);
void addJsonBindings(ir::Registry& ops);
void addMathBindings(ir::Registry& ops);
void addOsBindings(ir::Registry& ops);
void addProcessBindings(ir::Registry& ops);
void addRegexBindings(ir::Registry& ops);
void addSafetensorsBindings(ir::Registry& ops);
void addStreamBindings(ir::Registry& ops);
void addStructBindings(ir::Registry& ops);
void addTorchFileBindings(ir::Registry& ops);
void addTwisterBindings(ir::Registry& ops);
void addUnicodeBindings(ir::Registry& ops);

}  // namespace taper::stdlib
