#include "jit/inspect/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/text.h"
#include "jit/analysis/uses.h"

namespace taper::jit {
namespace {

constexpr std::size_t kLongestQuotation = 48;

std::string describeAssumption(const ir::Node& node, const std::string& found) {
  if (node.form() == ir::Form::Once) return "a tensor that was taken for a weight keeps changing";
  if (!node.results.empty() && !found.empty()) {
    const std::string assumed = node.results.front()->type.toString();
    return found == assumed ? fmt::format("a {} differs in whether it requires a gradient", found)
                            : fmt::format("{} is now {}", assumed, found);
  }
  if (node.form() != ir::Form::Guard) return fmt::format("'{}' failed", shortName(*node.op));
  const ir::Node* test = node.operands.front()->node;
  const rt::Value* assumed = test && test->operands.size() == 2 ? test->operands.back()->constant() : nullptr;
  if (!assumed) return "a test came out the other way";
  if (isOp(test->operands.front()->node, "mode.key")) return "the default dtype or the tracking of gradients changed";
  if (assumed->is(rt::Tag::Str)) return fmt::format("a string is no longer {}", ir::printConstant(*assumed));
  return fmt::format("{} is now {}", ir::printConstant(*assumed), found);
}

}  // namespace

Line Line::of(lang::Span span) {
  span = span.original();
  return {span.file, span.file ? span.file->position(span.begin).line : 0};
}

std::string Line::name() const {
  return file ? fmt::format("{}:{}", file->address(number).path, file->address(number).line) : "(library)";
}

std::string_view Line::text() const {
  const std::string_view whole = file ? file->line(number) : "";
  return whole.substr(std::min(whole.find_first_not_of(" \t"), whole.size()));
}

bool Line::operator<(const Line& other) const {
  if (file == other.file) return number < other.number;
  const auto pathOf = [](const lang::SourceFile* of) { return of ? std::string_view(of->path()) : ""; };
  return std::pair(pathOf(file), file) < std::pair(pathOf(other.file), other.file);
}

std::string_view shortName(const ir::OpDef& op) {
  return op.name().starts_with("tensor.") ? op.name().substr(op.name().find('.') + 1) : op.name();
}

std::string listOperators(std::span<const ir::OpDef* const> ops) {
  std::vector<std::string> names;
  for (auto op = ops.begin(); op != ops.end(); ++op) {
    const auto count = std::ranges::count(ops, *op);
    if (std::ranges::find(ops, *op) == op)
      names.push_back(fmt::format("{}{}", count > 1 ? fmt::format("{} x ", count) : "", shortName(**op)));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string kernelName(const ir::Node& node) {
  if (!node.isIsolated()) return std::string(shortName(*node.op));
  std::vector<const ir::OpDef*> ops;
  for (const auto& inner : node.regions.front().nodes) {
    if (inner->op->computesTensors) ops.push_back(inner->op);
  }
  return (node.form() == ir::Form::Group ? "fused " : "kept ") + listOperators(ops);
}

std::string describeMiss(const ir::Node& node, const std::string& found) {
  std::string text = describeAssumption(node, found);
  const std::string_view source = node.span.original().text();
  if (!node.span.original().file) return text;
  const bool isShort =
      !source.empty() && source.size() <= kLongestQuotation && source.find('\n') == std::string_view::npos;
  return fmt::format("{}, {}at {}", text, isShort ? fmt::format("in '{}' ", source) : "", Line::of(node.span).name());
}

}  // namespace taper::jit
