#include "fuser/loops.h"

#include <fmt/format.h>

#include "runtime/repr.h"

namespace taper::fuser {
namespace {

using ir::ScalarOp;

class Printer {
 public:
  Printer(const Kernel& kernel, const Nest& nest, std::string& out)
      : kernel_(kernel), expressions_(*nest.expressions), out_(out) {}

  void print(const Statements& statements, std::size_t depth) {
    for (const Statement& statement : statements) {
      out_.append(2 * depth, ' ').append(line(statement)) += '\n';
      if (statement.loop) print(statement.loop->body, depth + 1);
    }
  }

 private:
  std::string text(const Affine& affine) const { return spell(affine, expressions_, kernel_.symbols); }

  std::string text(const Access& access) const {
    return fmt::format("{}[{}]", nameOfBuffer(kernel_, access.buffer), text(access.address));
  }

  std::string text(ir::ScalarId id) const {
    const ir::Scalar& scalar = expressions_.scalars[id];
    if (scalar.op != ScalarOp::Constant) return fmt::format("%{}", id);
    const rt::Value value = expressions_.scalars.constantValue(id);
    const std::string digits =
        scalar.type == rt::DType::Float32 ? fmt::format("{}", static_cast<float>(value.asFloat())) : rt::repr(value);
    return fmt::format("{}:{}", digits, rt::nameOf(scalar.type));
  }

  std::string computation(const ir::Scalar& scalar) const {
    if (scalar.op == ScalarOp::Parameter) return nameOfBuffer(kernel_, scalar.payload);
    if (scalar.op == ScalarOp::Index) return text(expressions_.accesses[scalar.payload].address);
    std::vector<std::string> operands;
    if (scalar.op == ScalarOp::Call) operands.emplace_back(ir::LibraryFunction::at(scalar.payload).name);
    for (const ir::ScalarId operand : scalar.operands) {
      if (operand != ir::kNoScalar) operands.push_back(text(operand));
    }
    return fmt::format("{} {}", ir::nameOf(scalar.op), fmt::join(operands, ", "));
  }

  std::string line(const Statement& statement) const {
    using enum Statement::Kind;
    if (statement.kind == Prefetch) return "prefetch " + text(statement.access);
    if (const auto& loop = statement.loop) {
      return fmt::format("{}for i{} < {}{}", loop->isParallel ? "parallel " : "", loop->variable,
                         spell(loop->extent, kernel_.symbols),
                         loop->width > 1 ? fmt::format(" by vectors of {}", loop->width) : "");
    }
    const ir::Scalar& scalar = expressions_.scalars[statement.value];
    const std::string name = text(statement.value);
    switch (statement.kind) {
      case Store: return fmt::format("{} {} {}", text(statement.access), statement.isStreaming ? "streams" : "=", name);
      case Accumulate: return fmt::format("{} takes {}", name, text(scalar.operands[0]));
      case Start:
        return fmt::format("{} starts at {} in {} x {}", name, expressions_.reductions[scalar.payload].rule->identity,
                           statement.width, rt::nameOf(statement.dtype));
      default:
        return fmt::format("{}: {} = {}", name, rt::nameOf(scalar.type),
                           statement.kind == Fetch    ? text(statement.access)
                           : statement.kind == Finish ? "finish"
                                                      : computation(scalar));
    }
  }

  const Kernel& kernel_;
  const Expressions& expressions_;
  std::string& out_;
};

}  // namespace

std::string spell(std::int64_t number, const Symbols& symbols) {
  const auto [factor, factors] = symbols.factorise(number);
  if (factors.empty()) return std::to_string(number);
  return fmt::format("{}n{}", factor == 1 ? "" : fmt::format("{}*", factor), fmt::join(factors, "*n"));
}

std::string spell(const Affine& affine, const Expressions& expressions, const Symbols& symbols) {
  std::vector<std::string> parts;
  for (const auto& [variable, factor] : affine.terms) {
    if (expressions.extents[variable] > 1)
      parts.push_back(factor == 1 ? fmt::format("i{}", variable)
                                  : fmt::format("{}*i{}", spell(factor, symbols), variable));
  }
  if (affine.constant != 0 || parts.empty()) parts.push_back(std::to_string(affine.constant));
  return fmt::format("{}", fmt::join(parts, " + "));
}

std::string nameOfBuffer(const Kernel& kernel, std::size_t buffer) {
  constexpr auto kRoles = std::to_array<std::string_view>({"in", "number", "out", "temporary", "row"});
  return fmt::format("{}{}", kRoles[static_cast<std::size_t>(kernel.buffers[buffer].role)], buffer);
}

std::string print(const Kernel& kernel) {
  std::string out = "kernel\n";
  for (std::size_t index = 0; index < kernel.buffers.size(); ++index) {
    const Buffer& buffer = kernel.buffers[index];
    const bool isKnown = buffer.role != Buffer::Role::Input || kernel.symbols.primes.empty();
    out += fmt::format("  {}: {}[{}]\n", nameOfBuffer(kernel, index), rt::nameOf(buffer.dtype),
                       isKnown ? spell(buffer.count, kernel.symbols) : "?");
  }
  for (const Nest& nest : kernel.nests) {
    out += "  nest\n";
    Printer(kernel, nest, out).print(nest.body, 2);
  }
  return out;
}

}  // namespace taper::fuser
