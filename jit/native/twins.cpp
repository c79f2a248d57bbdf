#include "jit/native/twins.h"

#include "interpreter/machine.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::jit::native {
namespace {

using interpreter::Code;
using interpreter::Instruction;
using rt::Tag;
using rt::Value;

constexpr std::size_t kMostPairs = 64;
constexpr int kMostCandidates = 8;

bool areIdentical(const Value& a, const Value& b) {
  if (a.tag() != b.tag() || !a.isBound()) return a.tag() == b.tag();
  if (a.is(Tag::Str)) return rt::textOf(a) == rt::textOf(b);
  if (!a.is(Tag::Tuple) || a.as<rt::Tuple>().type != b.as<rt::Tuple>().type) return a.isSame(b);
  return std::ranges::equal(a.as<rt::Tuple>().items(), b.as<rt::Tuple>().items(), areIdentical);
}

bool haveSameTypes(const auto& a, const auto& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) { return x->type == y->type; });
}

bool areAlikeButForCallee(const Instruction& a, const Instruction& b) {
  const auto fields = [](const Instruction& x) {
    return std::tuple(x.original, x.result, x.firstOperand, x.operandCount, x.target, x.handler, x.handling, !x.node);
  };
  if (fields(a) != fields(b) || !a.node) return fields(a) == fields(b);
  const ir::Node& x = *a.node;
  const ir::Node& y = *b.node;
  return x.op == y.op && x.span == y.span && x.tested == y.tested && areIdentical(x.attribute, y.attribute) &&
         haveSameTypes(x.operands, y.operands) && haveSameTypes(x.results, y.results);
}

}  // namespace

bool Twins::areAlike(Code& a, Code& b, std::set<Pair>& assumed) const {
  if (&a == &b || !assumed.emplace(&a, &b).second) return true;
  const auto traits = [](const ir::Function& x) { return std::tie(x.displayName, x.isGenerator, x.isLibrary); };
  if (assumed.size() > kMostPairs || a.heat > 0 || b.heat > 0 || traits(*a.function) != traits(*b.function) ||
      a.function->body.parameters.size() != b.function->body.parameters.size() || a.registers != b.registers ||
      a.operands != b.operands || !std::ranges::equal(a.constants, b.constants, areIdentical) ||
      !std::ranges::equal(a.instructions, b.instructions, areAlikeButForCallee))
    return false;
  return std::ranges::equal(a.instructions, b.instructions, [&](const Instruction& x, const Instruction& y) {
    return x.original != interpreter::Opcode::Call || x.node->callee == y.node->callee ||
           areAlike(a.machine->codeOf(*x.node->callee), a.machine->codeOf(*y.node->callee), assumed);
  });
}

Code& Twins::firstOf(Code& code) {
  if (code.function->isGenerator || code.heat > 0) return code;
  if (const auto known = firsts_.find(&code); known != firsts_.end())
    return known->second->heat > 0 ? code : *known->second;
  const std::pair<std::string_view, std::size_t> key(code.function->displayName, code.instructions.size());
  auto [next, end] = distinct_.equal_range(key);
  for (int tried = 0; next != end && tried < kMostCandidates; ++next, ++tried) {
    if (std::set<Pair> assumed; areAlike(*next->second, code, assumed)) return *(firsts_[&code] = next->second);
  }
  return *(firsts_[&code] = distinct_.emplace(key, &code)->second);
}

}  // namespace taper::jit::native
