// The record of where an exception has been, kept in the exception itself.
#pragma once

#include <string>

#include "ir/graph.h"

namespace taper::interpreter {

struct Place {
  lang::Address address() const;
  std::string_view text() const;  // Of its line, without the indentation.

  const ir::Function* function;
  lang::Span span;
};

bool hasTraceback(const rt::Value& exception);

// Notes that an exception was raised while `handled`, which may be None, was being handled.
void setContext(const rt::Value& exception, const rt::Value& handled);

// Notes that an exception is leaving `span` in `function`.
void addToTraceback(const rt::Value& exception, const ir::Function& function, lang::Span span);

// The user's frames that an exception has left, outermost first.
std::vector<Place> placesOf(const rt::Value& exception);

// What Python prints for an uncaught exception. A script must be running, since this may call `__str__`.
std::string describeUncaught(const rt::Value& exception);

}  // namespace taper::interpreter
