// Arguments, clocks and threads.
#include <algorithm>
#include <ctime>

#include "ir/bind.h"
#include "runtime/cpu/parallel.h"
#include "runtime/sequences.h"
#include "runtime/system_error.h"
#include "runtime/text/codecs.h"
#include "stdlib/native/bindings.h"
#include "stdlib/process.h"

namespace taper::stdlib {
namespace {

using ir::Int;
using rt::ErrorKind;

constexpr Int kNanoseconds = 1'000'000'000;

template <clockid_t Clock>
Int now() {
  timespec time{};
  clock_gettime(Clock, &time);
  return time.tv_sec * kNanoseconds + time.tv_nsec;
}

void sleep(double seconds) {
  if (!(seconds >= 0)) rt::raise(ErrorKind::ValueError, "sleep length must be non-negative");
  if (seconds > 9e9) rt::raise(ErrorKind::OverflowError, "sleep length is too large");
  const auto total = static_cast<Int>(seconds * kNanoseconds);
  const Int start = now<CLOCK_MONOTONIC>();
  for (Int left = total; left > 0; left = total - (now<CLOCK_MONOTONIC>() - start)) {
    const timespec length{0, std::min(left, rt::kLongestWaitMilliseconds * kNanoseconds / 1000)};
    nanosleep(&length, nullptr);
    rt::checkInterrupt();
  }
}

}  // namespace

void addProcessBindings(ir::Registry& ops) {
  define(ops, "process.arguments() -> list[str]", ir::kWorld | ir::kAllocates, [] {
    rt::Ref<rt::List> list = rt::List::make();
    for (const std::string& argument : Process::current().arguments) list->append(rt::decodeSystemText(argument));
    return list;
  });
  define(ops, "clock.wall() -> int", ir::kWorld, [] { return now<CLOCK_REALTIME>(); });
  define(ops, "clock.steady() -> int", ir::kWorld, [] { return now<CLOCK_MONOTONIC>(); });
  define(ops, "clock.processor() -> int", ir::kWorld, [] { return now<CLOCK_PROCESS_CPUTIME_ID>(); });
  define(ops, "clock.sleep(seconds: float) -> None", kMayFail, [](double seconds) { sleep(seconds); });
  define(ops, "threads.count() -> int", ir::kWorld, [] { return rt::threadCount(); });
  define(ops, "threads.set(count: int) -> None", kMayFail, [](Int count) { rt::setThreadCount(count); });
}

}  // namespace taper::stdlib
