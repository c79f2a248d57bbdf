#include "frontend/flow.h"

#include <algorithm>

namespace taper::frontend {
namespace {

constexpr std::size_t kMostFacts = 32;

}  // namespace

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

const Fact* Flow::factOf(const Path& path) const {
  const auto found = std::ranges::find(facts_, path, &Fact::path);
  return found == facts_.end() ? nullptr : &*found;
}

void Flow::learn(Fact fact) {
  std::erase_if(facts_, [&](const Fact& old) { return old.path == fact.path; });
  if (facts_.size() == kMostFacts) facts_.erase(facts_.begin());
  facts_.push_back(std::move(fact));
}

void Flow::forget(const Path& path) {
  std::erase_if(facts_, [&](const Fact& fact) {
    return fact.path.root == path.root && (fact.path.attributes + ".").starts_with(path.attributes + ".");
  });
}

bool Flow::mergeFacts(const Flow& other, Types& types) {
  if (other.isDoubtful && !isDoubtful) return false;
  const std::vector<Fact> before = facts_;
  if (isDoubtful && !other.isDoubtful) facts_ = other.facts_;
  std::erase_if(facts_, [&](const Fact& fact) { return !other.factOf(fact.path); });
  for (Fact& fact : facts_) {
    const Fact& theirs = *other.factOf(fact.path);
    // Joining with Any would make objects escape, for the sake of a diagnostic.
    fact.type = fact.type.isAny() || theirs.type.isAny() ? types.any() : types.join(fact.type, theirs.type);
    std::erase_if(fact.excluded,
                  [&](const std::string& name) { return std::ranges::count(theirs.excluded, name) == 0; });
  }
  return facts_ != before;
}

bool Flow::merge(const Flow& other, Types& types) {
  if (!other.isReachable) return false;
  if (!isReachable) {
    *this = other;
    return true;
  }
  isSpeculative = isSpeculative && other.isSpeculative;
  bool changed = mergeFacts(other, types);
  for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    if (chunks_[chunk] == other.chunks_[chunk]) continue;
    for (std::size_t variable = chunk * kChunk; variable < (chunk + 1) * kChunk; ++variable) {
      const Type own = (*this)[variable];
      if (own == other[variable]) continue;
      Type joined = types.join(isDoubtful && !other.isDoubtful ? types.doubt(own) : own,
                               other.isDoubtful && !isDoubtful ? types.doubt(other[variable]) : other[variable]);
      // A variable whose only assignment was a mistake is not reported again as unassigned.
      if ((own.isError() || other[variable].isError()) && joined.is(rt::Tag::Unbound)) joined = types.error();
      changed = changed || joined != own;
      set(variable, joined);
    }
  }
  isDoubtful = isDoubtful && other.isDoubtful;
  return changed;
}

}  // namespace taper::frontend
