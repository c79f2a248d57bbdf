#include "frontend/flow.h"

#include <algorithm>

namespace taper::frontend {
namespace {

constexpr std::size_t kMostFacts = 32;
constexpr unsigned kBitsPerLevel = 5;
constexpr std::size_t kWidth = std::size_t{1} << kBitsPerLevel;

}  // namespace

// A leaf has only types, and any other part only branches.
struct Flow::Part {
  bool operator==(const Part&) const = default;

  std::vector<Type> types;
  std::vector<Shared> branches;
};

Flow::Flow(std::size_t variables, Type unbound)
    : isReachable(true), root_(std::make_shared<Part>(Part{std::vector(std::min(variables, kWidth), unbound)})) {
  for (; variables > kWidth << shift_; shift_ += kBitsPerLevel)
    root_ = std::make_shared<Part>(Part{{}, std::vector(kWidth, root_)});
}

Type Flow::operator[](std::size_t variable) const {
  const Part* part = root_.get();
  for (unsigned shift = shift_; shift != 0; shift -= kBitsPerLevel)
    part = part->branches[(variable >> shift) % kWidth].get();
  return part->types[variable % kWidth];
}

void Flow::set(std::size_t variable, Type type) {
  if (!isReachable || (*this)[variable] == type) return;
  const auto own = [](Shared& part) {
    if (part.use_count() > 1) part = std::make_shared<Part>(*part);
    return part.get();
  };
  Part* part = own(root_);
  for (unsigned shift = shift_; shift != 0; shift -= kBitsPerLevel)
    part = own(part->branches[(variable >> shift) % kWidth]);
  part->types[variable % kWidth] = type;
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
    std::erase_if(fact.excluded, [&](const std::string& name) { return !theirs.excluded.contains(name); });
  }
  return facts_ != before;
}

// The result is `own` itself if nothing changes.
Flow::Shared Flow::mergeParts(const Shared& own, const Shared& other, const Join& join, Merges* earlier) {
  if (own == other) return own;
  Shared* const known = earlier ? &(*earlier)[{own, other}] : nullptr;
  if (known && *known) return *known;
  Part merged = *own;
  for (std::size_t index = 0; index < merged.types.size(); ++index) {
    if (merged.types[index] != other->types[index])
      merged.types[index] = join(merged.types[index], other->types[index]);
  }
  for (std::size_t index = 0; index < merged.branches.size(); ++index)
    merged.branches[index] = mergeParts(own->branches[index], other->branches[index], join, earlier);
  Shared result = merged == *own ? own : merged == *other ? other : std::make_shared<Part>(std::move(merged));
  if (known) *known = result;
  return result;
}

bool Flow::merge(const Flow& other, Types& types, Merges& earlier) {
  if (!other.isReachable) return false;
  if (!isReachable) {
    *this = other;
    return true;
  }
  isSpeculative = isSpeculative && other.isSpeculative;
  const bool factsChanged = mergeFacts(other, types);
  const auto join = [&](Type own, Type theirs) {
    const Type joined = types.join(isDoubtful && !other.isDoubtful ? types.doubt(own) : own,
                                   other.isDoubtful && !isDoubtful ? types.doubt(theirs) : theirs);
    // A variable whose only assignment was a mistake is not reported again as unassigned.
    return (own.isError() || theirs.isError()) && joined.is(rt::Tag::Unbound) ? types.error() : joined;
  };
  const Shared before = root_;
  root_ = mergeParts(before, other.root_, join, shift_ != 0 && isDoubtful == other.isDoubtful ? &earlier : nullptr);
  isDoubtful = isDoubtful && other.isDoubtful;
  return factsChanged || root_ != before;
}

}  // namespace taper::frontend
