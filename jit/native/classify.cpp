#include "jit/native/plan.h"
#include "runtime/error.h"
#include "runtime/str.h"

namespace taper::jit::native {
namespace {

using Keeper = Node::Keeper;
using rt::Tag;

constexpr unsigned kWordBits = 64;
constexpr Tags kPlain = kScalars | only(Tag::Str);
constexpr Tags kIntegral = only(Tag::Int) | only(Tag::Bool);

bool isInlined(const Node& node, const Unit& unit) {
  const auto constant = [&](std::size_t index) { return unit.slots[node.operands[index]].constant; };
  const auto isInt = [&](std::size_t index, std::int64_t wanted) {
    return constant(index) && constant(index)->asInt() == wanted;
  };
  const auto areWithin = [&](Tags bound) { return isWithin(node.operandTags[0] | node.operandTags[1], bound); };
  const bool isUsual = !node.doubts(interpreter::kUnusual);
  switch (node.instruction->original) {
    case Opcode::Primitive:
    case Opcode::TupleConcat:
    case Opcode::TupleDerive:
    case Opcode::CellNew:
    case Opcode::FunctionNew: return false;
    case Opcode::IntFloorDivide:
    case Opcode::IntModulo: return !node.doubts(interpreter::kNegative);
    case Opcode::IntPower: return isInt(1, 2);
    case Opcode::ListPop: return isUsual && isInt(1, -1);
    case Opcode::ListAppend:
      return isUsual && (std::has_single_bit(node.operandTags[1]) || isWithin(node.operandTags[1], kObjects));
    case Opcode::InstanceNew: return constant(0) && !constant(0)->as<rt::Class>().isLocal();
    case Opcode::InstanceGet:
    case Opcode::InstanceSet:
    case Opcode::FunctionCapture: return constant(1) && constant(1)->asInt() >= 0;
    case Opcode::StrConcat: return node.operands.size() == 2;
    case Opcode::Matches: return areWithin(kIntegral) || areWithin(only(Tag::Str));
    case Opcode::TypeOf: return node.operandTags[0] == only(Tag::Instance);
    case Opcode::ListGet:
    case Opcode::ListSet: return true;
    default: return isUsual;
  }
}

bool isHazardousKernel(const Node& node) {
  const ir::OpDef& op = *node.instruction->node->op;
  const bool onlyAdds = op.name() == "list.append" || op.name() == "list.insert" || op.name() == "list.extend";
  const bool isPlain = std::ranges::all_of(node.operandTags, [](Tags tags) { return isWithin(tags, kPlain); });
  return (op.has(ir::kWrites) && !onlyAdds) || op.has(ir::kWorld) || (op.has(ir::kCallsScript) && !isPlain) ||
         op.computesTensors;
}

// A test such as `c.isdigit()` or `c in "aeiou"` is answered beforehand for every ASCII character.
bool tabulate(Node& node, const Unit& unit) {
  const ir::Node& origin = *node.instruction->node;
  const auto varies = [&](SlotId slot) { return !unit.slots[slot].constant; };
  if (origin.op->effects != ir::kPure || !origin.result()->type.is(Tag::Bool) ||
      std::ranges::count_if(node.operands, varies) != 1)
    return false;
  const std::size_t index = std::ranges::find_if(node.operands, varies) - node.operands.begin();
  if (node.operandTags[index] != only(Tag::Str) || !unit.slots[node.operands[index]].isCharacter) return false;
  std::vector<rt::Value> operands;
  operands.reserve(node.operands.size());
  for (const SlotId slot : node.operands) operands.push_back(varies(slot) ? rt::Value() : *unit.slots[slot].constant);
  for (unsigned code = 0; code < node.truths.size() * kWordBits; ++code) {
    operands[index] = rt::Value::ofObject(rt::Str::character(code));
    rt::Value truth;
    if (!origin.op->run(operands, truth)) throw rt::takePending();
    node.truths[code / kWordBits] |= truth.bits() << code % kWordBits;
  }
  node.operands = {node.operands[index]};
  node.operandTags = {only(Tag::Str)};
  return true;
}

}  // namespace

void classify(Node& node, const Unit& unit) {
  const Instruction& now = *node.instruction;
  node.kind = isInlined(node, unit) ? Node::Kind::Inline : Node::Kind::Kernel;
  if (node.kind == Node::Kind::Kernel && tabulate(node, unit)) return void(node.kind = Node::Kind::Lookup);
  if (node.kind == Node::Kind::Kernel) return void(node.isHazard = isHazardousKernel(node));
  switch (now.original) {
    case Opcode::TupleGet:
    case Opcode::FunctionCapture:
    case Opcode::TypeOf: node.keeper = Keeper::Item; break;
    case Opcode::ListGet:
    case Opcode::InstanceGet:
    case Opcode::CellGet:
    case Opcode::DictGet:
    case Opcode::TableKeyAt:
    case Opcode::DictValueAt: node.keeper = Keeper::Content; break;
    case Opcode::StrGet:
    case Opcode::StrAtByte:
    case Opcode::StrOfCodePoint: node.keeper = Keeper::Nothing; break;
    case Opcode::ListSet:
    case Opcode::InstanceSet:
    case Opcode::CellSet:
    case Opcode::DictSet: node.isHazard = node.doubts(interpreter::kOverwrites); break;
    case Opcode::InstanceNew:
      node.slotCount = std::ssize(unit.slots[node.operands[0]].constant->as<rt::Class>().slots);
      break;
    case Opcode::ListPop: node.isHazard = unit.contexts[node.context].code->registers[now.result].mayBeObject(); break;
    default: break;
  }
}

}  // namespace taper::jit::native
