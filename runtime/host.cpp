#include "runtime/host.h"

#include "runtime/error.h"

namespace taper::rt {
namespace {

constexpr int kDeepestNesting = 1000;

thread_local Host* current = nullptr;
thread_local int nesting = 0;

}  // namespace

Host& currentHost() {
  if (!current) raise(ErrorKind::SystemError, "no script is running");
  return *current;
}

HostScope::HostScope(Host& host) : previous_(std::exchange(current, &host)) {}

HostScope::~HostScope() { current = previous_; }

std::optional<Value> callSpecial(SpecialMethod method, std::initializer_list<Value> arguments) {
  const Value& self = *arguments.begin();
  if ((!self.is(Tag::Instance) && !self.is(Tag::Tuple)) || !classOf(self).defines(method)) return std::nullopt;
  return currentHost().callSpecial(method, arguments);
}

NestingGuard::NestingGuard() {
  if (nesting >= kDeepestNesting) raise(ErrorKind::RecursionError, "maximum recursion depth exceeded");
  ++nesting;
}

NestingGuard::~NestingGuard() { --nesting; }

}  // namespace taper::rt
