// IR text, through the verifier. What that accepts must print as text that reads back the same.
#include "interpreter/bytecode.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "test/fuzz/parsers/target.h"

namespace taper::fuzz {
namespace {

struct Parsed {
  explicit Parsed(std::string_view text) : file("input.tir", text), functions(ir::parse(file, module, diagnostics)) {
    for (const ir::Function* function : functions) ir::verify(*function, diagnostics);
  }

  lang::SourceFile file;
  lang::Diagnostics diagnostics;
  ir::Module module;
  std::vector<ir::Function*> functions;
};

}  // namespace

void parseIr(std::string_view input) {
  const Parsed first(input);
  if (!first.diagnostics.render(false).empty()) return;
  const std::string text = ir::print(first.functions);
  const Parsed second(text);
  if (!second.diagnostics.empty()) fail("printed IR was refused:\n" + second.diagnostics.render(false));
  if (ir::print(second.functions) != text) fail("printed IR reads back differently:\n" + text);
  ir::printDot(first.functions);
  for (const ir::Function* function : first.functions) interpreter::disassemble(interpreter::compile(*function));
}

}  // namespace taper::fuzz
