#include "ir/graph.h"

namespace taper::ir {

const rt::Value* Value::constant() const { return node && node->form() == Form::Constant ? &node->attribute : nullptr; }

Function& Module::addFunction(const std::string& name) {
  const int uses = nameUses_[name]++;
  return functions_.emplace_back(
      Function{.name = uses == 0 ? name : name + "." + std::to_string(uses), .displayName = name});
}

rt::Class& Module::addClass(std::string module, std::string name, rt::Class& base) {
  rt::Class& type = classes_.emplace_back();
  static_cast<rt::ClassLayout&>(type) = base;
  type.id = rt::kTagCount + classes_.size() - 1;
  type.module = std::move(module);
  type.qualifiedName = type.name = std::move(name);
  type.base = &base;
  return type;
}

void walk(const Block& block, const std::function<void(Node&)>& visit) {
  for (const auto& node : block.nodes) {
    visit(*node);
    for (const Block& region : node->regions) walk(region, visit);
  }
}

Value* Mapping::operator()(Value* value) const {
  const auto found = values.find(value);
  return found == values.end() ? value : found->second;
}

void Mapping::applyTo(Node& node) const {
  for (Value*& operand : node.operands) operand = (*this)(operand);
  if (const auto found = nodes.find(node.target); found != nodes.end()) node.target = found->second;
}

std::unique_ptr<Node> clone(const Node& node, Mapping& mapping) {
  auto copy = std::make_unique<Node>(Node{node.op,
                                          node.operands,
                                          {},
                                          std::vector<Block>(node.regions.size()),
                                          node.span,
                                          node.attribute,
                                          node.tested,
                                          node.target,
                                          node.callee});
  mapping.applyTo(*copy);
  if (!node.regions.empty()) mapping.nodes[&node] = copy.get();
  for (std::size_t index = 0; index < node.regions.size(); ++index) {
    Block& region = copy->regions[index];
    for (const auto& parameter : node.regions[index].parameters)
      mapping.values[parameter.get()] = region.addParameter(parameter->type);
    for (const auto& inner : node.regions[index].nodes) region.nodes.push_back(clone(*inner, mapping));
  }
  for (const auto& result : node.results)
    mapping.values[result.get()] =
        copy->results.emplace_back(new Value{result->type, copy.get(), result->trust, result->origin}).get();
  return copy;
}

}  // namespace taper::ir
