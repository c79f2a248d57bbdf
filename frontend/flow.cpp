#include "frontend/flow.h"

namespace taper::frontend {

Flow::Flow(std::size_t variables, Type unbound) : isReachable(true) {
  const auto chunk = std::make_shared<Chunk>();
  chunk->fill(unbound);
  chunks_.assign((variables + kChunk - 1) / kChunk, chunk);
}

void Flow::set(std::size_t variable, Type type) {
  if (!isReachable || (*this)[variable] == type) return;
  std::shared_ptr<Chunk>& chunk = chunks_[variable / kChunk];
  if (chunk.use_count() > 1) chunk = std::make_shared<Chunk>(*chunk);
  (*chunk)[variable % kChunk] = type;
}

bool Flow::merge(const Flow& other, Types& types) {
  if (!other.isReachable) return false;
  if (!isReachable) {
    *this = other;
    return true;
  }
  isSpeculative = isSpeculative && other.isSpeculative;
  bool changed = false;
  for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    if (chunks_[chunk] == other.chunks_[chunk]) continue;
    for (std::size_t variable = chunk * kChunk; variable < (chunk + 1) * kChunk; ++variable) {
      const Type own = (*this)[variable];
      Type joined = types.join(own, other[variable]);
      // A variable whose only assignment was a mistake is not reported again as unassigned.
      if ((own.isError() || other[variable].isError()) && joined.is(rt::Tag::Unbound)) joined = types.error();
      changed = changed || joined != own;
      set(variable, joined);
    }
  }
  return changed;
}

}  // namespace taper::frontend
