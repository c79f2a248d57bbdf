// Gives the tensors that live only inside a region their places in one arena. Two share memory if their lives do not
// overlap, so a run allocates nothing for them and touches few pages. The GPU's allocator needs no such help.
#pragma once

#include "ir/graph.h"

namespace taper::jit {

struct MemoryPlan {
  struct Entry {
    const ir::Value* tensor;
    std::size_t offset;
    std::size_t bytes;
  };

  std::vector<Entry> entries;  // In the graph's order.
  std::size_t bytes = 0;
};

// The graph must be flat.
MemoryPlan planMemory(const ir::Block& body);

std::string print(const MemoryPlan& plan);

}  // namespace taper::jit
