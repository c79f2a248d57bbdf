// Passes a frame's values between the interpreter's registers and a unit's slots.
//
// Both ways they go through a buffer that has a place for each slot. An exit leaves out the tags that cannot vary.
#pragma once

#include "jit/native/unit.h"

namespace taper::jit::native {

// The generators that have been taken apart, by virtual object. Each is filled again, so that it keeps its identity.
using Husks = std::vector<std::pair<int, rt::Value>>;

// Moves the registers that are live at a loop's head. False, with nothing moved, if a generator cannot be taken apart.
bool handIn(const Unit& unit, rt::Value* registers, rt::Value* buffer, Husks& husks);

// Rebuilds the frames at a node, the outermost in `registers`, and leaves the buffer with no references.
interpreter::Resumption handOut(const Unit& unit, const Node& node, rt::Value* buffer, rt::Value* registers,
                                Husks husks);

}  // namespace taper::jit::native
