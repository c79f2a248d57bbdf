#include <fmt/format.h>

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
class Painter {
 public:
  std::string paint(std::span<Function* const> functions) {
    for (const Function* function : functions) {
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

  int add(const std::string& label, std::span<Value* const> operands = {}) {
    shapes_ += fmt::format("n{} [label={}]\n", count_, quoted(label));
    for (const Value* operand : operands) {
      if (!operand->constant()) edges_ += fmt::format("n{} -> n{}\n", sources_.at(operand), count_);
    }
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
      const Value* given = passing ? passing->operands[index] : nullptr;
      const int source =
          given && !given->constant() ? sources_.at(given) : add(block.parameters[index]->type.toString());
      sources_[block.parameters[index].get()] = source;
    }
    for (const auto& node : block.nodes) {
      if (passing && node->isTerminator()) {
        for (std::size_t index = 0; index < node->operands.size(); ++index)
          sources_[passing->results[index].get()] = sources_.at(node->operands[index]);
      } else if (node->form() != Form::Constant) {
        paint(*node);
      }
    }
  }

  void paint(const Node& node) {
    if (!node.isIsolated()) {
      const int id = add(labelOf(node), node.operands);
      for (const auto& result : node.results) sources_[result.get()] = id;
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
  std::unordered_map<const Value*, int> sources_;
  int count_ = 0;
};

}  // namespace

std::string printDot(std::span<Function* const> functions) { return Painter().paint(functions); }

}  // namespace taper::ir
