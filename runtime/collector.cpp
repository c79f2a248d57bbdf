#include "runtime/collector.h"

#include <algorithm>
#include <vector>

#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"

namespace taper::rt {
namespace {

constexpr std::size_t kBytesPerCandidate = std::size_t{64} << 10U;

enum Mark : std::uint8_t { kUnseen, kSuspect, kLive };

thread_local CollectorState state;

bool isDue() { return state.candidates.size() + state.allocated / kBytesPerCandidate >= state.limit; }

// The values that an object holds and that can change. A dictionary's, and a fixed object's, are not among them.
std::span<Value> changeableValues(Object& object) {
  switch (object.tag) {
    case Tag::List: return static_cast<List&>(object).taggedItems();
    case Tag::Class: return static_cast<Class&>(object).variables;
    case Tag::Instance: return static_cast<Instance&>(object).slots();
    case Tag::Cell: return {&static_cast<Cell&>(object).value, 1};
    case Tag::Generator: return static_cast<Extension&>(object).heldValues();
    default: return {};
  }
}

// Returns the number of values that it looked at.
template <typename Visit>
std::size_t forEachReference(Object& object, Visit visit) {
  const auto follow = [&](Object* target) {
    if (target && target->references != Object::kImmortal) visit(*target);
  };
  const auto look = [&](const Value& value) {
    if (holdsReferences(value.tag())) follow(value.object());
  };
  if (object.tag == Tag::Dict || object.tag == Tag::Set) {
    for (const Dict::Entry& entry : static_cast<Dict&>(object).entries()) look(entry.key), look(entry.value);
    return static_cast<Dict&>(object).entries().size();
  }
  if (object.tag == Tag::Instance) follow(static_cast<Instance&>(object).type);
  if (object.tag == Tag::Tuple) follow(static_cast<Tuple&>(object).type);
  const std::span<Value> values = object.tag == Tag::Tuple      ? static_cast<Tuple&>(object).items()
                                  : object.tag == Tag::Function ? static_cast<Function&>(object).captures()
                                                                : changeableValues(object);
  std::ranges::for_each(values, look);
  return values.size();
}

std::vector<Object*> subtractInternalReferences() {
  std::vector<Object*> seen;
  const auto add = [&](Object& object) {
    if (std::exchange(object.mark, kSuspect) == kUnseen) seen.push_back(&object);
  };
  for (Container* candidate : state.candidates) add(*candidate);
  for (std::size_t next = 0; next < seen.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    forEachReference(*seen[next], [&](Object& target) { --target.references, add(target); });
  }
  return seen;
}

// Marks what is reached from outside, and gives back the references that it holds. Returns the work that this took.
std::size_t restoreLive(const std::vector<Object*>& seen) {
  std::vector<Object*> pending;
  std::ranges::copy_if(seen, std::back_inserter(pending), [](const Object* object) { return object->references > 0; });
  for (Object* object : pending) object->mark = kLive;
  std::size_t work = 0;
  while (!pending.empty()) {
    Object& object = *pending.back();
    pending.pop_back();
    work += 1 + forEachReference(object, [&](Object& target) {
              ++target.references;
              if (std::exchange(target.mark, kLive) != kLive) pending.push_back(&target);
            });
  }
  return work;
}

// If an object has code to run before it goes, all of the garbage waits for the next collection.
void freeGarbage(const std::vector<Ref<Object>>& garbage) {
  bool mustWait = false;
  for (const Ref<Object>& object : garbage) {
    if (object->tag == Tag::Generator && static_cast<Extension&>(*object).outlivesLastReference()) mustWait = true;
  }
  for (const Ref<Object>& object : mustWait ? std::span<const Ref<Object>>() : garbage) {
    if (object->tag == Tag::Dict || object->tag == Tag::Set) static_cast<Dict&>(*object).clear();
    std::ranges::for_each(changeableValues(*object), &Value::clear);
  }
}

}  // namespace

CollectorState& collectorState() { return state; }

void Container::nominate() {
  state.candidates.push_back(this);
  candidate = state.candidates.size();
  if (isDue()) heap->choresPending.store(true, std::memory_order_relaxed);
}

void Container::withdraw() const {
  Container* const last = state.candidates.back();
  (state.candidates[candidate - 1] = last)->candidate = candidate;
  state.candidates.pop_back();
}

void noteAllocation(std::size_t bytes) {
  state.allocated += bytes;
  if (isDue()) heap->choresPending.store(true, std::memory_order_relaxed);
}

void collectCycles() {
  const std::vector<Object*> seen = subtractInternalReferences();
  const std::size_t work = restoreLive(seen);
  for (Object* object : seen) {
    if (object->mark == kSuspect) forEachReference(*object, [](Object& target) { ++target.references; });
  }
  std::vector<Ref<Object>> garbage;
  for (Object* object : seen) {
    if (std::exchange(object->mark, kUnseen) == kSuspect) garbage.emplace_back(*object);
  }
  freeGarbage(garbage);
  garbage.clear();
  // The next collection waits in proportion to what survived this one, so the total cost is linear.
  state.allocated = 0;
  state.limit = state.candidates.size() + std::max(CollectorState::kFewestBetweenCollections, work / 4);
}

void collectCyclesIfDue() {
  if (isDue()) collectCycles();
}

}  // namespace taper::rt
