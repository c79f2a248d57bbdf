#include <fmt/core.h>

#include <array>

#include "interpreter/bytecode.h"
#include "ir/text.h"

namespace taper::interpreter {
namespace {

#define TAPER_NAME(name, ...) #name,
constexpr auto kOpcodeNames =
    std::to_array<std::string_view>({TAPER_OPCODES(TAPER_NAME) TAPER_INLINED_OPCODES(TAPER_NAME)});
#undef TAPER_NAME

std::string detailOf(const Instruction& instruction) {
  switch (instruction.original) {
    case Opcode::Real:
    case Opcode::Primitive: return fmt::format(" {}", instruction.node->op->name());
    case Opcode::Call: return " @" + instruction.node->callee->name;
    case Opcode::Jump:
    case Opcode::Repeat:
    case Opcode::Branch: return fmt::format(" ->{}", instruction.target);
    case Opcode::Dynamic:
    case Opcode::GlobalGet:
    case Opcode::GlobalSet: return " " + ir::printConstant(instruction.node->attribute);
    case Opcode::IsA: return fmt::format(" <{}>", instruction.node->tested.toString());
    case Opcode::Cast:
    case Opcode::Guard:
      return instruction.node->results.empty() ? "" : fmt::format(" <{}>", instruction.node->result()->type.toString());
    default: return {};
  }
}

}  // namespace

std::string disassemble(const Code& code) {
  std::string out = fmt::format("code @{}: {} registers\n", code.function->name, code.registers.size());
  for (Address address = 0; address < code.instructions.size(); ++address) {
    const Instruction& instruction = code.instructions[address];
    out += fmt::format("{:>5}  ", address);
    if (instruction.result != kNoRegister) out += fmt::format("r{} = ", instruction.result);
    out += fmt::format("{}{}", kOpcodeNames[static_cast<std::size_t>(instruction.original)], detailOf(instruction));
    const char* separator = " ";
    for (const Register operand : code.operandsOf(instruction)) {
      out += std::exchange(separator, ", ");
      out += operand < 0 ? ir::printConstant(code.constants[~operand]) : fmt::format("r{}", operand);
    }
    out += instruction.handler == kNoHandler ? "\n" : fmt::format("  catch ->{}\n", instruction.handler);
  }
  return out;
}

}  // namespace taper::interpreter
