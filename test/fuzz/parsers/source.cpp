// Source text, through the checker. What that accepts must also lower to valid IR and to bytecode.
#include "api/programs.h"
#include "interpreter/bytecode.h"
#include "ir/graph.h"
#include "jit/optimiser.h"
#include "test/fuzz/parsers/target.h"

namespace taper::fuzz {

void checkSource(std::string_view input) {
  frontend::Program program(api::optionsFor({}));
  lang::Diagnostics diagnostics;
  if (!program.load("/no such folder/main.ts", input, diagnostics)) {
    if (diagnostics.render(false).empty()) fail("a program was refused with no message");
    return;
  }
  jit::Optimiser linker(program.linker(), true);
  for (ir::Function* function : program.userFunctions()) {
    linker.materialise(*function);
    interpreter::compile(*function);
  }
}

}  // namespace taper::fuzz
