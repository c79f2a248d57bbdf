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

// The objects that the candidates reach. If memory runs out it is only some of them, which is safe: the references
// of the rest count as coming from outside.
class Trial {
 public:
  bool isPartial() const { return isFull_; }

  // The newest come first: older objects seldom hold them, so a part that starts there can be freed by itself.
  void subtractInternalReferences() {
    std::size_t next = 0;
    for (std::size_t position = state.candidates.size(); position-- > 0;) {
      if (!admit(*state.candidates[position])) return;
      for (; next < seen_.size(); ++next) {
        forEachReference(*seen_[next], [&](Object& target) {
          if (admit(target)) --target.references;
        });
      }
    }
  }

  // Marks what is reached from outside, and gives back the references that it holds. Returns the work that this took.
  std::size_t restoreLive() {
    std::ranges::copy_if(seen_, std::back_inserter(pending_), [](const Object* each) { return each->references > 0; });
    for (Object* object : pending_) object->mark = kLive;
    std::size_t work = 0;
    while (!pending_.empty()) {
      Object& object = *pending_.back();
      pending_.pop_back();
      work += 1 + forEachReference(object, [&](Object& target) {
                if (restore(target) && std::exchange(target.mark, kLive) != kLive) pending_.push_back(&target);
              });
    }
    return work;
  }

  // Gives back the rest of the references, and clears the marks.
  std::span<Object* const> takeGarbage() {
    for (Object* object : seen_) {
      if (object->mark == kSuspect) forEachReference(*object, restore);
    }
    for (Object* object : seen_) {
      if (std::exchange(object->mark, kUnseen) == kSuspect) pending_.push_back(object);
    }
    return pending_;
  }

 private:
  static constexpr std::size_t kFirstCapacity = 1024;

  static bool restore(Object& target) { return target.mark != kUnseen && (++target.references, true); }

  bool admit(Object& object) {
    if (object.mark != kUnseen) return true;
    if (seen_.size() == seen_.capacity() && !grow()) return false;
    object.mark = kSuspect;
    seen_.push_back(&object);
    return true;
  }

  // Nothing else allocates, since counts that are half changed cannot be left by an exception.
  [[gnu::noinline]] bool grow() {
    const std::size_t capacity = std::max(2 * seen_.size(), kFirstCapacity);
    // A trial that does not throw comes first, since one that does uses up what is kept for raising MemoryError.
    void* const trial = isFull_ ? nullptr : ::operator new(2 * capacity * sizeof(void*), std::nothrow);
    isFull_ = trial == nullptr;
    ::operator delete(trial);
    try {
      if (!isFull_) pending_.reserve(capacity), seen_.reserve(capacity);
    } catch (const std::bad_alloc&) {
      isFull_ = true;
    }
    return !isFull_;
  }

  std::vector<Object*> seen_;
  std::vector<Object*> pending_;  // Has room for all that are seen.
  bool isFull_ = false;
};

// If an object has code to run before it goes, all of the garbage waits for the next collection.
void freeGarbage(std::span<Object* const> garbage) {
  std::ranges::for_each(garbage, retain);
  bool mustWait = false;
  for (Object* object : garbage) {
    if (object->tag == Tag::Generator && static_cast<Extension&>(*object).outlivesLastReference()) mustWait = true;
  }
  for (Object* object : garbage.first(mustWait ? 0 : garbage.size())) {
    if (object->tag == Tag::Dict || object->tag == Tag::Set) static_cast<Dict&>(*object).clear();
    std::ranges::for_each(changeableValues(*object), &Value::clear);
  }
  std::ranges::for_each(garbage, release);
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
  std::size_t work = 0;
  for (bool goesOn = true; goesOn;) {
    const std::size_t before = state.candidates.size();
    Trial trial;
    trial.subtractInternalReferences();
    work = trial.restoreLive();
    freeGarbage(trial.takeGarbage());
    work = std::max(work, state.candidates.size());
    goesOn = trial.isPartial() && state.candidates.size() < before;
  }
  // The next collection waits in proportion to what survived this one, so the total cost is linear.
  state.allocated = 0;
  state.limit = state.candidates.size() + std::max(CollectorState::kFewestBetweenCollections, work / 4);
}

void collectCyclesIfDue() {
  if (isDue()) collectCycles();
}

}  // namespace taper::rt
