// The calls that are in progress, in the interpreter or in native code.
#pragma once

#include "interpreter/bytecode.h"

namespace taper::interpreter {

class Generator;

// An instruction that native code has reached, and the call that its function was inlined at.
struct Position {
  const Code* code;
  const Instruction* at;
  const Position* outer;
};

struct Frame {
  const Frame* caller = nullptr;
  const Position* position = nullptr;  // Null if this is an Activation.
};

// Native code brings this up to date only before it calls something that may look.
struct CallStack {
  // A depth counts the user's frames in its low half, and all frames in its high half.
  static constexpr std::uint64_t kLibraryFrame = std::uint64_t{1} << 32U;
  static constexpr std::uint64_t kUserFrame = kLibraryFrame + 1;
  static constexpr std::uint64_t kSigns = kUserFrame << 31U;

  bool allows(std::uint64_t deeper) const { return ((limits - deeper) & kSigns) == 0; }

  const Frame* innermost = nullptr;
  std::uint64_t depth = 0;
  std::uint64_t limits = 0;
};

// Where the interpreter carries on with a frame.
struct Resumption {
  // A call or `resume` at that address that is still in progress.
  struct Inner;

  Address address = 0;
  bool raises = false;  // The instruction has raised the pending exception.
  std::unique_ptr<Inner> inner;
};

struct Resumption::Inner {
  Code* code;
  std::vector<rt::Value> registers;  // Empty for a generator, which has its own.
  Generator* generator = nullptr;
  Resumption from;
};

}  // namespace taper::interpreter
