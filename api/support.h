// What the public functions share: loading a program, and a safe place to work.
#pragma once

#include <functional>

#include "frontend/program.h"
#include "lang/diagnostic.h"
#include "taper/taper.h"

namespace taper::api {

// Thrown to end a public function early.
struct Failure {
  std::string errors;
  int status = 1;
};

// Completes the registry. Later calls do nothing.
void addAllOps();

// Runs `body` on a stack deep enough for the deepest program that the parser and interpreter allow. Whatever it throws
// becomes an Outcome.
Outcome protectedCall(const std::function<Outcome()>& body);

// The same, on this thread.
Outcome callCatching(const std::function<Outcome()>& body);

frontend::Options optionsFor(const Source& source, bool strict = false);

// Throws the Failure for options that make no sense.
[[noreturn]] void misused(std::string_view problem);

// Each throws Failure.
rt::Value parseInput(const std::string& text);  // An abstract tensor, or a constant.
std::string readSource(const Source& source);
void requireNoErrors(const lang::Diagnostics& diagnostics, bool colour);
std::unique_ptr<frontend::Program> load(const Source& source, bool colour);

}  // namespace taper::api
