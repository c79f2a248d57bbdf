#include "stdlib/process.h"

#include "interpreter/machine.h"
#include "runtime/error.h"

namespace taper::stdlib {
namespace {

thread_local Process* chosen = nullptr;

}  // namespace

Process& Process::current() {
  if (chosen) return *chosen;
  thread_local Process own;
  return own;
}

ProcessScope::ProcessScope(Process& own) : previous_(std::exchange(chosen, &own)) {}

ProcessScope::~ProcessScope() { chosen = previous_; }

void requireAccess() {
  const Process& process = Process::current();
  if (process.isSealed ||
      (process.hasSealedCode && dynamic_cast<interpreter::Machine&>(rt::currentHost()).isInSealedCode())) {
    rt::raise(rt::ErrorKind::PermissionError,
              "a loaded model cannot use files or the environment, unless it is loaded with files allowed");
  }
}

void requireChange() {
  requireAccess();
  if (Process::current().isDryRun)
    rt::raise(rt::ErrorKind::RuntimeError, "a program that is only being checked cannot change files");
}

}  // namespace taper::stdlib
