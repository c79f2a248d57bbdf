// The command's dealings with its process: signals and the standard streams.
#pragma once

#include <atomic>

#include "taper/taper.h"

namespace taper::cli {

// Ctrl-C raises KeyboardInterrupt, and one that comes while that is still pending ends the process.
void handleSignals();

// While this is set, Ctrl-C only interrupts the read that is under way.
inline std::atomic<bool> isReadingLine = false;

// Whether errors go to a terminal that wants colour.
bool wantsColour();

// Prints the outcome, and returns the exit status.
int report(const Outcome& outcome);

}  // namespace taper::cli
