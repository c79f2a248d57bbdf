// The way back from native code into the script that is running on this thread.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "runtime/objects.h"

namespace taper::rt {

class Host {
 public:
  virtual ~Host() = default;

  // Calls a method that the class of arguments[0] defines. Throws rt::Error if the script raises.
  virtual Value callSpecial(SpecialMethod method, std::span<const Value> arguments) = 0;

  // Does what a `dynamic` node with this verb and name does. Throws rt::Error if the script raises.
  virtual Value perform(std::string_view verb, std::string_view name, std::span<const Value> operands) = 0;
};

// Raises SystemError when no script is running.
Host& currentHost();

// Makes a host the thread's current one for a scope.
class HostScope {
 public:
  explicit HostScope(Host& host);
  HostScope(const HostScope&) = delete;
  HostScope& operator=(const HostScope&) = delete;
  ~HostScope();

 private:
  Host* previous_;
};

// Calls a special method if the first argument has a class that defines it.
std::optional<Value> callSpecial(SpecialMethod method, std::initializer_list<Value> arguments);

// Held by native code while it descends into a container. Raises RecursionError where Python would.
class NestingGuard {
 public:
  NestingGuard();
  NestingGuard(const NestingGuard&) = delete;
  NestingGuard& operator=(const NestingGuard&) = delete;
  ~NestingGuard();
};

}  // namespace taper::rt
