// From the exceptions inside Taper to the public one.
#pragma once

#include "interpreter/machine.h"
#include "taper/error.h"

namespace taper::api {

// Call inside `catch (...)`. It needs no running script.
[[noreturn]] void rethrowAsError();

template <typename Body>
auto translatingErrors(const Body& body) {
  try {
    return body();
  } catch (...) {
    rethrowAsError();
  }
}

// For an exception object of the running machine's.
Error errorFor(interpreter::Machine& machine, const rt::Value& exception);

// The same frames, as an error of another class.
Error restated(const Error& error, const std::string& type, const std::string& message);

}  // namespace taper::api
