// Frees cycles, by trial deletion.
//
// Only a store into an existing object can close a cycle, so the collector starts from the objects that have had a
// container stored in them. It subtracts the references that their reachable graph holds to itself; what is left with
// none, and is reached from nothing that has one, is garbage. Dropping a reference therefore costs nothing extra, and
// a container of numbers, strings or tensors is never looked at on its own account.
#pragma once

#include <vector>

#include "runtime/heap.h"
#include "runtime/value.h"

namespace taper::rt {

// An object whose references can change.
struct Container : Object {
  using Object::Object;
  ~Container() {
    if (candidate != 0) [[unlikely]]
      withdraw();
  }

  // Call with each value that is stored in it.
  void noteStore(const Value& value) {
    if (holdsReferences(value.tag()) && candidate == 0) nominate();
  }
  void nominate();

  std::uint32_t candidate = 0;  // One more than its position among the collector's starting points.

 private:
  void withdraw() const;
};

struct CollectorState {
  static constexpr std::size_t kFewestBetweenCollections = 1000;

  std::vector<Container*> candidates;
  std::size_t allocated = 0;  // Since the last collection, in bytes.
  std::size_t limit = kFewestBetweenCollections;
};
CollectorState& collectorState();  // The thread's.

// Large blocks that garbage may hold bring the next collection forward.
void noteAllocation(std::size_t bytes);

// Each must be called where no native code is in the middle of changing an object.
void collectCycles();
void collectCyclesIfDue();

}  // namespace taper::rt
