#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ir/text.h"

namespace taper::ir {
namespace {

constexpr std::size_t kLongestConstant = 24;

std::string quoted(std::string_view text) {
  std::string out = "\"";
  for (const char each : text)
    out += each == '\n' ? "\\n" : each == '"' || each == '\\' ? std::string{'\\', each} : std::string{each};
  return out + '"';
}

// Constants are written in their users' labels, and the values that a group takes and gives pass through its box.
// Of a specialised graph only the work on tensors is drawn, since a model's guards outnumber that many times over.
class Painter {
 public:
  std::string paint(std::span<Function* const> functions) {
    for (const Function* function : functions) {
      isSpecialised_ =
          std::ranges::any_of(function->body.nodes, [](const auto& node) { return node->form() == Form::Guard; });
      open("@" + function->name, "white");
      paint(function->body, nullptr);
      shapes_ += "}\n";
    }
    return "digraph {\nnode [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=monospace]\n" + shapes_ +
           edges_ + "}\n";
  }

 private:
  void open(const std::string& label, std::string_view colour) {
    shapes_ +=
        fmt::format("subgraph cluster{} {{\nlabel={}; style=filled; fillcolor={}\n", count_++, quoted(label), colour);
  }

  // A tensor that comes from a hidden node, such as a weight, is drawn when it is first used.
  const std::set<int>& sourcesOf(const Value& value) {
    if (!sources_[&value].empty() || !value.type.pattern()) return sources_[&value];
    const bool isPassedOn = value.node && (value.node->form() == Form::Guard || value.node->op->has(kViews)) &&
                            value.node->operands.front()->type.pattern();
    return sources_[&value] =
               isPassedOn ? sourcesOf(*value.node->operands.front()) : std::set{add(value.type.toString())};
  }

  std::set<int> sourcesOf(std::span<Value* const> values) {
    std::set<int> all;
    for (const Value* value : values) all.merge(std::set(sourcesOf(*value)));
    return all;
  }

  int add(const std::string& label, const std::set<int>& sources = {}) {
    shapes_ += fmt::format("n{} [label={}]\n", count_, quoted(label));
    for (const int source : sources) edges_ += fmt::format("n{} -> n{}\n", source, count_);
    return count_++;
  }

  static std::string labelOf(const Node& node) {
    std::string label(node.op->name());
    if (node.callee) label += " @" + node.callee->name;
    if (node.attribute.isBound()) label += " " + printConstant(node.attribute);
    for (const Value* operand : node.operands) {
      const std::string text = operand->constant() ? printConstant(*operand->constant()) : "_";
      label += " " + (text.size() > kLongestConstant ? "..." : text);
    }
    for (const auto& result : node.results) label += "\n" + result->type.toString();
    return label;
  }

  void paint(const Block& block, const Node* passing) {
    for (std::size_t index = 0; index < block.parameters.size(); ++index) {
      const Value& parameter = *block.parameters[index];
      if (passing) {
        sources_[&parameter] = sourcesOf(*passing->operands[index]);
      } else if (!isSpecialised_) {
        sources_[&parameter] = {add(parameter.type.toString())};
      }
    }
    for (const auto& node : block.nodes) {
      if (passing && node->isTerminator()) {
        for (std::size_t index = 0; index < node->operands.size(); ++index)
          sources_[passing->results[index].get()] = sourcesOf(*node->operands[index]);
      } else if (node->form() != Form::Constant) {
        paint(*node);
      }
    }
  }

  void paint(const Node& node) {
    if (isSpecialised_ && node.form() == Form::Once) {
      sources_[node.result()] = {add("once, from weights\n" + node.result()->type.toString())};
      return;
    }
    const bool isHidden = isSpecialised_ && node.regions.empty() && !node.isTerminator() && !node.op->computesTensors;
    if (isHidden) {
      for (const auto& result : node.results) {
        for (const Value* operand : node.operands) sources_[result.get()].merge(std::set(sources_[operand]));
      }
      return;
    }
    const std::set<int> sources = sourcesOf(node.operands);
    if (!node.isIsolated()) {
      const int id = add(labelOf(node), sources);
      for (const auto& result : node.results) sources_[result.get()] = {id};
    }
    for (const Block& region : node.regions) {
      const std::string place =
          node.span.file ? fmt::format(", line {}", node.span.file->position(node.span.begin).line) : "";
      open(std::string(node.op->name()) + place, node.form() == Form::Group  ? "lightblue"
                                                 : node.form() == Form::Once ? "lightyellow"
                                                                             : "whitesmoke");
      paint(region, node.isIsolated() ? &node : nullptr);
      shapes_ += "}\n";
    }
  }

  std::string shapes_;
  std::string edges_;
  std::unordered_map<const Value*, std::set<int>> sources_;
  bool isSpecialised_ = false;
  int count_ = 0;
};

}  // namespace

std::string printDot(std::span<Function* const> functions) { return Painter().paint(functions); }

}  // namespace taper::ir
