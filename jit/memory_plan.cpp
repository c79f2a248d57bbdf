#include "jit/memory_plan.h"

#include <fmt/core.h>

#include <map>

#include "jit/analysis/uses.h"

namespace taper::jit {
namespace {

// The arena is kept between runs, so it is not allowed to grow large. Allocation costs little beside such work.
constexpr std::size_t kLargestArena = std::size_t{128} << 20U;

}  // namespace

MemoryPlan planMemory(const ir::Block& body) {
  const Uses uses(body);
  std::unordered_map<const ir::Value*, std::size_t> lastUses;
  for (std::size_t index = 0; index < body.nodes.size(); ++index) {
    for (const ir::Value* operand : body.nodes[index]->operands) lastUses[&ownerOf(*operand)] = index;
  }
  struct Tenant {
    std::size_t end;
    std::size_t lastUse;
  };
  std::map<std::size_t, Tenant> tenants;
  MemoryPlan plan;
  for (std::size_t index = 0; index < body.nodes.size(); ++index) {
    const ir::Node& node = *body.nodes[index];
    if (node.form() != ir::Form::Group && !node.op->computesTensors) continue;
    std::erase_if(tenants, [&](const auto& tenant) { return tenant.second.lastUse < index; });
    for (const auto& result : node.results) {
      const rt::Layout* layout = result->type.layout();
      if (!layout || layout->device != rt::Device::Cpu || layout->count() == 0 || !layout->isDense() ||
          uses.escapes(*result))
        continue;
      const std::size_t bytes = layout->bytes();
      const std::size_t room =
          (bytes + rt::Storage::kAlignment - 1) / rt::Storage::kAlignment * rt::Storage::kAlignment;
      std::size_t offset = 0;
      for (auto tenant = tenants.begin(); tenant != tenants.end() && tenant->first < offset + room; ++tenant)
        offset = tenant->second.end;
      if (offset + room > kLargestArena) continue;
      tenants[offset] = {offset + room, std::max(lastUses[result.get()], index)};
      plan.entries.push_back({result.get(), offset, bytes});
      plan.bytes = std::max(plan.bytes, offset + room);
    }
  }
  return plan;
}

std::string print(const MemoryPlan& plan) {
  std::string out = fmt::format("arena: {} bytes\n", plan.bytes);
  for (const auto& [tensor, offset, bytes] : plan.entries)
    out += fmt::format("{:>10} to {:>10}  {} from {}\n", offset, offset + bytes, tensor->type.toString(),
                       tensor->node->op->name());
  return out;
}

}  // namespace taper::jit
