#include "api/outcome.h"

#include <pthread.h>

#include <csignal>

#include "api/registry.h"
#include "runtime/deep_stack.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "stdlib/process.h"

namespace taper::api {
namespace {

constexpr int kUsageStatus = 2;

}  // namespace

void misused(std::string_view problem) { throw Failure{fmt::format("error: {}\n", problem), kUsageStatus}; }

Outcome callCatching(const std::function<Outcome()>& body) {
  try {
    addAllOps();
    Outcome outcome = body();
    if (std::exchange(stdlib::Process::current().hasLostOutput, false) && outcome.status == 0) outcome.status = 1;
    return outcome;
  } catch (Failure& failure) {
    return {failure.status, "", std::move(failure.errors)};
  } catch (const rt::Error& error) {
    return {1, "",
            fmt::format("error: {}\n",
                        error.argument.isBound() ? rt::str(error.argument) : std::string(rt::errorName(error.kind)))};
  } catch (const std::bad_alloc&) {
    return {1, "", "error: out of memory\n"};
  } catch (const std::exception& error) {
    return {1, "", fmt::format("internal error in Taper: {}\n", error.what())};
  }
}

Outcome protectedCall(const std::function<Outcome()>& body) {
  // The waiting thread blocks Ctrl-C, so that it is the working one that a signal wakes from a sleep.
  sigset_t interruption;
  sigset_t original;
  sigemptyset(&interruption);
  sigaddset(&interruption, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interruption, &original);
  Outcome outcome;
  std::function<void()> work = [&] {
    pthread_sigmask(SIG_SETMASK, &original, nullptr);
    outcome = callCatching(body);
  };
  const auto start = [](void* task) -> void* { return (*static_cast<std::function<void()>*>(task))(), nullptr; };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, rt::kDeepStackBytes);
  if (pthread_t thread{}; pthread_create(&thread, &attributes, start, &work) == 0) {
    pthread_join(thread, nullptr);
  } else {
    outcome = {1, "", "error: cannot start a thread to run the program on\n"};
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &original, nullptr);
  return outcome;
}

}  // namespace taper::api
