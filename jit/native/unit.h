// A function or a loop, with the calls and generators that are inlined into it, as native code will run it.
//
// Native code does only the usual case of each instruction. For any other, and for every exception, it *exits*: the
// frames are rebuilt and the interpreter carries on, which is why the two cannot differ. An exit for a case that does
// not raise leaves a doubt on the instruction, and the unit's next version covers that case.
//
// A tuple, instance, cell, closure or generator that never leaves the unit is *virtual*: its fields are variables, and
// the object is made only by an exit.
#pragma once

#include <deque>

#include "interpreter/frames.h"
#include "interpreter/register_set.h"

namespace taper::jit {
class Shortcut;
}

namespace taper::jit::native {

using interpreter::Address;
using interpreter::Code;
using interpreter::Instruction;
using interpreter::Opcode;

using SlotId = int;
using NodeId = int;
using Slots = std::vector<SlotId>;
inline constexpr int kNone = -1;

// A set of tags.
using Tags = std::uint32_t;
constexpr Tags only(rt::Tag tag) { return 1U << static_cast<unsigned>(tag); }
inline constexpr Tags kScalars = only(rt::Tag::Str) - 1;
inline constexpr Tags kObjects = ((1U << rt::kTagCount) - 1) & ~kScalars;
constexpr bool isWithin(Tags tags, Tags bound) { return (tags & ~bound) == 0; }

// A variable: a register of some frame, or a field of a virtual object. What it says holds for every assignment.
struct Slot {
  bool mayHoldReference() const {
    return holdsRealObjects && !constant && !(isCharacter && isWithin(tags & kObjects, only(rt::Tag::Str)));
  }

  // Those that it may have while it is held.
  Tags heldTags() const { return tags | (isOptional && isOwned ? only(rt::Tag::Unbound) : 0); }

  Tags tags = 0;
  const rt::Value* constant = nullptr;
  int object = kNone;  // The virtual one that it holds, if it holds an object.
  bool holdsRealObjects = false;
  bool isCharacter = true;  // It holds no string but those of rt::Str::character.
  bool isImmortal = false;  // Of its constant.
  bool isOptional = false;  // It may be held with nothing in it, and is then Unbound.
  bool isOwned = false;     // It counts as a reference. Otherwise something else keeps its object alive.
};

// Stands for every object that some instructions make, no two of which are in use at once.
struct Virtual {
  static constexpr std::int64_t kEnded = -1;

  rt::Tag tag;
  rt::Class* type = nullptr;
  Slots fields;  // A function's are its id, name and captures. A generator's are its registers.
  SlotId self = kNone;

  // Of a generator.
  Code* code = nullptr;
  SlotId state = kNone;  // The address that it goes on from, or kEnded.
  std::vector<std::int64_t> states;
};

// One frame, at one place in the unit. A parameter has the slot of its argument.
struct Context {
  Code* code;
  Slots registers;
  int parent = kNone;
  Address call = 0;       // In the parent.
  int generator = kNone;  // The virtual object whose frame this is.
  std::uint64_t depth = 0;
};

struct Move {
  SlotId to;
  SlotId from;
};

struct Edge {
  NodeId to;
  std::vector<Move> moves;            // All at once.
  std::int64_t state = 0;             // Out of a Switch.
  std::vector<rt::DispatchKey> keys;  // Out of a Dispatch.
};

struct Node {
  enum class Kind : std::uint8_t {
    Pass,      // only takes its edge
    Poll,      // for an interrupt
    Branch,    // takes its first edge if its operand is true
    Switch,    // on a generator's state
    Dispatch,  // takes the edge whose keys its operands have. A last edge with none follows a call
    Inline,    // does its instruction's usual case
    Lookup,    // tests its one character in `truths`
    Kernel,    // calls its operator's
    Call,
    Resume,
    Region,  // of the tensor tier
    Return,
    Exit,
  };

  // What keeps an object that is its result alive.
  enum class Keeper : std::uint8_t { Result, Nothing, Item, Content, Global };

  bool doubts(interpreter::Doubt doubt) const { return (doubted & doubt) != 0; }

  int context;
  Address address;
  const Instruction* instruction;
  std::uint8_t doubted = 0;
  Kind kind = Kind::Exit;
  Keeper keeper = Keeper::Result;  // An Item is in its first operand for good, and Content until that is changed.
  bool isHazard = false;           // It may drop a reference that an object or a global holds.
  bool isUnreached = false;        // An Exit that is there only because the interpreter has not been further yet.
  Slots operands;
  std::vector<Tags> operandTags;
  Slots results;
  std::vector<Edge> edges;
  Slots held;  // Sorted. All that an exit here would need, and whatever keeps that alive.
  Code* callee = nullptr;
  rt::Value* global = nullptr;
  std::array<std::uint64_t, 2> truths{};
  std::int64_t slotCount = 0;  // Of a new instance.
  std::shared_ptr<Shortcut> shortcut;
  int entries = 0;
  interpreter::Position position{};
};

struct Unit {
  Code& code() const { return *contexts.front().code; }
  const interpreter::RegisterSet& liveAt(const Code& of, Address address) const { return live.at(&of)[address]; }

  const interpreter::Hotspot* loop = nullptr;
  std::vector<Slot> slots;
  std::deque<Virtual> objects;
  std::deque<Context> contexts;
  std::deque<Node> nodes;           // Native code starts at the first.
  std::vector<NodeId> order;        // Those that can be reached.
  std::deque<rt::Value> constants;  // Scalars and classes that the code itself does not have.
  std::unordered_map<const Code*, std::span<const interpreter::RegisterSet>> live;
  bool awaitsRegions = false;  // It has tensor work that the tensor tier may yet take over.
};

}  // namespace taper::jit::native
