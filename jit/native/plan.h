// Makes a unit from bytecode and from what the interpreter has seen of it.
#pragma once

#include "jit/native/survey.h"
#include "jit/native/twins.h"
#include "jit/native/unit.h"

namespace taper::jit {
class CompiledTier;
}

namespace taper::jit::native {

struct Request {
  Code& code;
  Twins& twins;
  const interpreter::Hotspot* loop = nullptr;
  rt::Value* registers = nullptr;  // At the loop's head, if the generators there may be taken apart.
  bool takesDoubtedRegions = true;
};

// Null if it is not for native code. Until `holdSlots` has run, the unit's nodes hold only what the interpreter would.
std::unique_ptr<Unit> plan(const Request& request, Surveys& surveys, CompiledTier& regions);

// Decides which slots count as references, and has the nodes hold those that the others depend on.
void holdSlots(Unit& unit);

// Whether native code does a primitive itself, and what that does to the objects that are alive.
void classify(Node& node, const Unit& unit);

// Whether the value is a generator that nothing else refers to, and that can be virtual from now on.
bool isDissolvable(const rt::Value& value);

}  // namespace taper::jit::native
