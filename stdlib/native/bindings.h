// The groups of native operators, one per file.
#pragma once

namespace taper::ir {
class Registry;
}

namespace taper::stdlib {

void addMathBindings(ir::Registry& ops);
void addProcessBindings(ir::Registry& ops);
void addSafetensorsBindings(ir::Registry& ops);

}  // namespace taper::stdlib
