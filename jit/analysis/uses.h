// Who reads each value of a flat graph.
#pragma once

#include <unordered_set>

#include "ir/graph.h"

namespace taper::jit {

// Whether a graph is one that specialisation could have left: it has no control flow, and writes to no tensor.
bool isFlat(const ir::Block& body);

inline bool isOp(const ir::Node* node, std::string_view name) { return node && node->op->name() == name; }
inline bool isView(const ir::Value& value) { return value.node && value.node->op->has(ir::kViews); }

// The tensor that owns the elements of a view, or else the value itself.
const ir::Value& ownerOf(const ir::Value& value);

class Uses {
 public:
  explicit Uses(const ir::Block& body);

  // A node that has the value twice is here twice.
  std::span<ir::Node* const> of(const ir::Value& value) const;

  // Whether the tensor, or a view of it, may outlive the region or be told apart from an equal one.
  bool escapes(const ir::Value& tensor) const { return escaping_.contains(&tensor); }

 private:
  std::unordered_map<const ir::Value*, std::vector<ir::Node*>> users_;
  std::unordered_set<const ir::Value*> escaping_;
};

}  // namespace taper::jit
