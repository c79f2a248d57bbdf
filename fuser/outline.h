// A copy of a group that leaves out what its kernel need not know, so that one kernel serves many groups and launches.
// Every layout in it is fixed: what varies is stood for by symbols. An operand that is read only through views starts
// at the first element that they reach.
#pragma once

#include <optional>

#include "fuser/symbols.h"
#include "ir/graph.h"

namespace taper::fuser {

struct Outline {
  // A size or stride of an operand that varies, and the number that stands for it. Broadcasting may have tied it to
  // another, or to a fixed size.
  struct Reading {
    std::size_t operand;
    std::int64_t dimension;
    bool isStride;
    std::int64_t number;
  };

  // A group with no results only checks its operands' sizes, which the host does.
  rt::Device device() const {
    const std::vector<ir::Value*>& results = region.terminator().operands;
    return results.empty() ? rt::Device::Cpu : results.front()->type.layout()->device;
  }

  ir::Block region;
  std::vector<std::int64_t> starts;  // Of each operand, in bytes.
  std::vector<Reading> readings;
  Symbols symbols;
  bool hasFixedStrides = true;
};

// Empty if the group cannot be compiled.
std::optional<Outline> outlineOf(const ir::Node& group);

}  // namespace taper::fuser
