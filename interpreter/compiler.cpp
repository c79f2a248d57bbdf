#include <algorithm>
#include <map>

#include "interpreter/bytecode.h"
#include "interpreter/liveness.h"

namespace taper::interpreter {
namespace {

using ir::Form;

constexpr Address kCallWeight = 8;

Opcode opcodeOf(const ir::OpDef& op) {
  static const std::unordered_map<const ir::OpDef*, Opcode> kOpcodes = {
#define TAPER_ENTRY(opcode, name) {&ir::op(name), Opcode::opcode},
      TAPER_INLINED_OPCODES(TAPER_ENTRY)
#undef TAPER_ENTRY
          {&ir::op(Form::Call), Opcode::Call},
      {&ir::op(Form::Dynamic), Opcode::Dynamic},
      {&ir::op(Form::Yield), Opcode::Yield},
      {&ir::op(Form::Resume), Opcode::Resume},
      {&ir::op(Form::GlobalGet), Opcode::GlobalGet},
      {&ir::op(Form::GlobalSet), Opcode::GlobalSet},
      {&ir::op(Form::IsA), Opcode::IsA},
      {&ir::op(Form::Cast), Opcode::Cast},
      {&ir::op(Form::Guard), Opcode::Guard},
      {&ir::op(Form::Return), Opcode::Return},
      {&ir::op(Form::Raise), Opcode::Raise},
      {&ir::op(Form::Unreachable), Opcode::Unreachable},
  };
  const auto found = kOpcodes.find(&op);
  return found != kOpcodes.end() ? found->second : op.real ? Opcode::Real : Opcode::Primitive;
}

class Compiler {
 public:
  Code run(const ir::Function& function) {
    code_.function = &function;
    define(function.body.parameters);
    compileBlock(function.body);
    code_.cleansUp = std::ranges::any_of(code_.instructions, [](const Instruction& instruction) {
      return instruction.opcode == Opcode::Yield && instruction.handler != kNoHandler;
    });
    insertReleases(code_);
    findLoops();
    return std::move(code_);
  }

 private:
  using Values = std::vector<std::unique_ptr<ir::Value>>;

  struct Label {
    Address head = 0;
    std::vector<Address> exits;
  };

  void findLoops() {
    std::map<Address, Address> lasts;
    for (Address address = 0; address < here(); ++address) {
      const Instruction& each = code_.instructions[address];
      if (each.opcode == Opcode::Repeat) lasts[each.target] = address;
    }
    for (const auto& [head, last] : lasts) code_.loops.push_back({head, last, last + 1 - head});
    code_.calls = {0, here() - 1, here() + kCallWeight};
  }

  // A register that is cast as soon as it is written has the narrower type, and so may need no release.
  void narrow(const ir::Node& cast) {
    const Instruction* last = code_.instructions.empty() ? nullptr : &code_.instructions.back();
    if (last && last->node == cast.operands.front()->node && last->node->regions.empty() && last->result != kNoRegister)
      code_.registers[last->result] = cast.result()->type;
  }

  Address here() const { return code_.instructions.size(); }

  Register addRegister(const ir::Type& type) {
    code_.registers.push_back(type);
    return static_cast<Register>(code_.registers.size() - 1);
  }

  // In consecutive registers. Returns the first.
  Register define(const Values& values) {
    for (const auto& value : values) registers_[value.get()] = addRegister(value->type);
    return values.empty() ? kNoRegister : registers_.at(values.front().get());
  }

  std::vector<Register> operandsOf(const ir::Node& node) const {
    std::vector<Register> operands;
    operands.reserve(node.operands.size());
    for (const ir::Value* operand : node.operands) operands.push_back(registers_.at(operand));
    return operands;
  }

  Instruction& emit(Opcode opcode, const ir::Node& node, const std::vector<Register>& operands = {},
                    Register result = kNoRegister) {
    Instruction& instruction = code_.instructions.emplace_back(
        Instruction{.opcode = opcode, .original = opcode, .result = result, .node = &node});
    if (opcode == Opcode::Repeat || (opcode > Opcode::Catch && node.op->has(ir::kRaises | ir::kWorld)))
      instruction.handling = handling_;
    instruction.firstOperand = code_.operands.size();
    instruction.operandCount = operands.size();
    if (!operands.empty()) instruction.a = operands[0];
    if (operands.size() > 1) instruction.b = operands[1];
    code_.operands.insert(code_.operands.end(), operands.begin(), operands.end());
    return instruction;
  }

  // Assigns all at once: a source that an earlier assignment would overwrite is saved first.
  void pass(const ir::Node& node, const Values& receivers) {
    std::vector<Register> sources = operandsOf(node);
    const Register first = receivers.empty() ? 0 : registers_.at(receivers.front().get());
    for (Register index = 0; index < std::ssize(sources); ++index) {
      if (sources[index] < first || sources[index] >= first + index) continue;
      sources[index] = emit(Opcode::Copy, node, {sources[index]}, addRegister(node.operands[index]->type)).result;
    }
    for (Register index = 0; index < std::ssize(sources); ++index) {
      if (sources[index] != first + index) emit(Opcode::Copy, node, {sources[index]}, first + index);
    }
  }

  void compileBlock(const ir::Block& block) {
    for (const auto& node : block.nodes) compileNode(*node);
  }

  void compileNode(const ir::Node& node) {
    if (!node.regions.empty()) return compileRegions(node);
    switch (node.form()) {
      case Form::Constant:
        registers_[node.result()] = ~static_cast<Register>(code_.constants.size());
        return code_.constants.push_back(node.attribute);
      case Form::Cast: narrow(node); [[fallthrough]];
      case Form::Guard: emit(opcodeOf(*node.op), node, operandsOf(node)); [[fallthrough]];
      case Form::Refine:
        if (!node.results.empty()) registers_[node.result()] = registers_.at(node.operands.front());
        return;
      case Form::Exit:
        pass(node, node.target->results);
        labels_[node.target].exits.push_back(here());
        emit(Opcode::Jump, node);
        return;
      case Form::Continue:
        pass(node, node.target->regions.front().parameters);
        emit(Opcode::Repeat, node).target = labels_[node.target].head;
        return;
      default: {
        Instruction& instruction = emit(opcodeOf(*node.op), node, operandsOf(node), define(node.results));
        if (node.form() != Form::Call && node.form() != Form::Dynamic) return;
        instruction.target = code_.callees.size();
        code_.callees.emplace_back();
      }
    }
  }

  void compileRegions(const ir::Node& node) {
    define(node.results);
    const ir::Block& first = node.regions.front();
    define(first.parameters);
    if (!first.parameters.empty()) pass(node, first.parameters);
    const Address start = labels_[&node].head = here();
    if (node.form() == Form::If) emit(Opcode::Branch, node, operandsOf(node));
    const Register outer = handling_;
    // A constant can only be None, which changes nothing.
    if (node.form() == Form::Block && !node.operands.empty() && operandsOf(node).front() >= 0)
      handling_ = operandsOf(node).front();
    compileBlock(first);
    if (node.form() == Form::If) code_.instructions[start].target = here();
    if (node.form() == Form::Try) {
      for (Instruction& covered : std::span(code_.instructions).subspan(start)) {
        if (covered.handler == kNoHandler) covered.handler = here();
      }
      handling_ = emit(Opcode::Catch, node, {}, define(node.regions.back().parameters)).result;
    }
    if (node.regions.size() > 1) compileBlock(node.regions.back());
    handling_ = outer;
    for (const Address exit : labels_[&node].exits) code_.instructions[exit].target = here();
  }

  Code code_;
  Register handling_ = kNoRegister;
  std::unordered_map<const ir::Value*, Register> registers_;
  std::unordered_map<const ir::Node*, Label> labels_;
};

}  // namespace

Code compile(const ir::Function& function) { return Compiler().run(function); }

}  // namespace taper::interpreter
