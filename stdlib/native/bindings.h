// The groups of native operators, one per file.
#pragma once

namespace taper::ir {
class Registry;
}

namespace taper::stdlib {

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
