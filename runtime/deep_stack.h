// Runs code on a stack that is deep enough for any program, with no change of thread.
//
// Each thread has two stacks: its own, and a deep one that is reserved at first use. The host's code stays on the
// first, since it may check where its stack is.
#pragma once

#include <cstddef>

namespace taper::rt {

// Only the pages that are touched take memory.
inline constexpr std::size_t kDeepStackBytes = std::size_t{512} << 20U;

enum class Stack : bool { Own, Deep };

// Passes on what `function` throws.
void runOnStack(Stack stack, void (*function)(const void*), const void* context);

template <typename Body>
void runOn(Stack stack, const Body& body) {
  runOnStack(stack, [](const void* context) { (*static_cast<const Body*>(context))(); }, &body);
}

}  // namespace taper::rt
