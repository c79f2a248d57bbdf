// Which registers hold a value that something may still read.
#pragma once

#include "interpreter/register_set.h"

namespace taper::interpreter {

// The set before each instruction. A release is not a read.
std::vector<RegisterSet> liveRegisters(const Code& code);

// Releases each object on every path where it stops being live.
void insertReleases(Code& code);

}  // namespace taper::interpreter
