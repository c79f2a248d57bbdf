#include <fmt/format.h>

#include <unordered_set>

#include "ir/text.h"
#include "runtime/bytes.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::ir {
namespace {

std::string flagsOf(const Function& function) {
  return fmt::format("{}{}", function.isLibrary ? "library " : "", function.isGenerator ? "generator " : "");
}

class Printer {
 public:
  std::string print(const Function& function) {
    out_ = fmt::format("{}func @{}({}) -> {} ", flagsOf(function), function.name, define(function.body.parameters),
                       function.result.toString());
    printBlock(function.body, 0);
    return out_ + "\n";
  }

  std::string print(const Block& region) {
    out_ = "(" + define(region.parameters) + ") ";
    printBlock(region, 0);
    return out_;
  }

 private:
  std::string define(const std::vector<std::unique_ptr<Value>>& values) {
    std::vector<std::string> texts;
    for (const auto& value : values) {
      const std::size_t number = values_.emplace(value.get(), values_.size()).first->second;
      const char* trust = value->trust == Trust::Weight ? "weight " : value->trust == Trust::Steady ? "steady " : "";
      texts.push_back(fmt::format("%{}: {}{}", number, trust, value->type.toString()));
    }
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  void printBlock(const Block& block, std::size_t depth) {
    out_ += "{\n";
    for (const auto& node : block.nodes) printNode(*node, depth + 1);
    out_.append(2 * depth, ' ') += '}';
  }

  void printNode(const Node& node, std::size_t depth) {
    out_.append(2 * depth, ' ');
    if (!node.results.empty()) out_ += define(node.results) + " = ";
    out_ += node.op->name();
    if (!node.regions.empty()) labels_.emplace(&node, labels_.size());
    if (node.target || !node.regions.empty()) out_ += fmt::format(" ^{}", labels_[node.target ? node.target : &node]);
    if (node.callee) out_ += " @" + node.callee->name;
    if (node.form() == Form::IsA) out_ += " " + node.tested.toString();
    if (node.attribute.isBound() || node.form() == Form::Constant) out_ += " " + printConstant(node.attribute);
    const char* separator = " ";
    for (const Value* operand : node.operands) {
      const auto found = values_.find(operand);
      out_ += fmt::format("{}%{}", std::exchange(separator, ", "),
                          found == values_.end() ? "undefined" : std::to_string(found->second));
    }
    for (const Block& region : node.regions) {
      out_ += region.parameters.empty() ? " " : " with (" + define(region.parameters) + ") ";
      printBlock(region, depth);
    }
    out_ += '\n';
  }

  std::string out_;
  std::unordered_map<const Value*, std::size_t> values_;
  std::unordered_map<const Node*, std::size_t> labels_;
};

}  // namespace

std::string printConstant(const rt::Value& value) {
  switch (value.tag()) {
    case rt::Tag::Class:
      return fmt::format("class {}", rt::quote(value.as<rt::Class>().module + "." + value.as<rt::Class>().name));
    case rt::Tag::Function:
      return fmt::format("function {} {}", value.as<rt::Function>().id, rt::repr(value.as<rt::Function>().name));
    case rt::Tag::Bytes: {
      const std::string& data = value.as<rt::Bytes>().data;
      return fmt::format("bytes ({})", fmt::join(std::vector<unsigned char>(data.begin(), data.end()), ", "));
    }
    case rt::Tag::Tuple: {
      std::vector<std::string> items;
      for (const rt::Value& item : value.as<rt::Tuple>().items()) items.push_back(printConstant(item));
      return fmt::format("({})", fmt::join(items, ", "));
    }
    default: return rt::repr(value);
  }
}

std::string print(const Function& function) { return Printer().print(function); }

std::string print(const Block& region) { return Printer().print(region); }

std::string print(std::span<Function* const> functions) {
  std::unordered_set<const Function*> known(functions.begin(), functions.end());
  std::string declarations;
  std::string definitions;
  for (const Function* function : functions) {
    walk(function->body, [&](const Node& node) {
      if (!node.callee || !known.insert(node.callee).second) return;
      declarations += fmt::format("declare {}func @{}\n", flagsOf(*node.callee), node.callee->name);
    });
    definitions += "\n" + print(*function);
  }
  return declarations.empty() && !definitions.empty() ? definitions.substr(1) : declarations + definitions;
}

}  // namespace taper::ir
