// Script exceptions. Between tiers an exception is a `false` status plus the thread's pending exception.
// Inside one native kernel it is a C++ exception, which `guarded` turns into that status at the kernel's edge.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>

#include "runtime/value.h"

namespace taper::rt {

// The built-in exception classes that native code raises, under their names in `builtins`.
enum class ErrorKind : std::uint8_t {
  AssertionError,
  AttributeError,
  BlockingIOError,
  BrokenPipeError,
  FileExistsError,
  FileNotFoundError,
  FloatingPointError,  // A packed kernel refuses numbers that it would get wrong.
  IndexError,
  IsADirectoryError,
  KeyError,
  KeyboardInterrupt,
  LookupError,
  MemoryError,
  NameError,
  NotADirectoryError,
  NotImplementedError,
  OSError,
  OutOfMemoryError,  // Of the GPU.
  OverflowError,
  PermissionError,
  RecursionError,
  RuntimeError,
  StopIteration,
  SystemError,  // A fault in Taper itself.
  TypeError,
  UnboundLocalError,
  UnicodeDecodeError,
  UnicodeEncodeError,
  ValueError,
  ZeroDivisionError,
};
std::string_view errorName(ErrorKind kind);
std::optional<ErrorKind> errorNamed(std::string_view name);

// An exception in flight. Native code names a kind and its argument; the instance is made when a script needs it.
struct Error {
  ErrorKind kind = ErrorKind::SystemError;
  Value argument;  // Usually the message; a KeyError's key; Unbound for none.
  Value instance;  // Once bound, this is the exception and the other fields mean nothing.
  Value fields;    // Unbound, or a dictionary of attributes to set on the instance.
};

Error makeError(ErrorKind kind, std::string_view message);
[[noreturn]] void raiseFormatted(ErrorKind kind, fmt::string_view format, fmt::format_args arguments);

template <typename... Arguments>
[[noreturn]] void raise(ErrorKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  raiseFormatted(kind, format, fmt::make_format_args(arguments...));
}

// For an exception that has several arguments, or attributes of its own.
[[noreturn]] void raiseWith(ErrorKind kind, std::initializer_list<Value> arguments,
                            std::initializer_list<std::pair<std::string_view, Value>> fields = {});

// Gives a new exception the error's fields, and returns it.
Value withFields(Value exception, const Error& error);

// Returns false, so that a failing function can end with `return setPending(error)`.
bool setPending(Error error) noexcept;
Error takePending() noexcept;

// Call inside `catch (...)`. An Error stays itself, std::bad_alloc becomes MemoryError, all else SystemError.
bool setPendingFromCurrentException() noexcept;

template <typename Body>
bool guarded(Body&& body) noexcept {
  try {
    body();
    return true;
  } catch (...) {
    return setPendingFromCurrentException();
  }
}

}  // namespace taper::rt
