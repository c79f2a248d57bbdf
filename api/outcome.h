// How a public function ends: whatever its body throws becomes an Outcome.
#pragma once

#include <functional>

#include "taper/taper.h"

namespace taper::api {

// Thrown to end a public function early.
struct Failure {
  std::string errors;
  int status = 1;
};

// Throws the Failure for options that make no sense.
[[noreturn]] void misused(std::string_view problem);

// Runs `body` on a stack deep enough for the deepest program that the parser and interpreter allow.
Outcome protectedCall(const std::function<Outcome()>& body);

// Runs it on this thread's own stack.
Outcome callCatching(const std::function<Outcome()>& body);

}  // namespace taper::api
