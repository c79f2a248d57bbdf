// How reports name lines, kernels and the reasons for a miss.
#pragma once

#include "ir/graph.h"

namespace taper::jit {

struct Line {
  static Line of(lang::Span span);

  std::string name() const;       // "model.ts:12"
  std::string_view text() const;  // Without its indentation.
  bool operator<(const Line& other) const;

  const lang::SourceFile* file;
  std::uint32_t number;
};

// "multiply" for tensor.multiply.
std::string_view shortName(const ir::OpDef& op);

// "add, 2 x multiply"
std::string listOperators(std::span<const ir::OpDef* const> ops);

// Of an operator, a group or a `once`.
std::string kernelName(const ir::Node& node);

// Why a region was abandoned at this node, which met `found` or else raised.
std::string describeMiss(const ir::Node& node, const std::string& found);

}  // namespace taper::jit
