#include "api/engine.h"

#include <cstdio>
#include <cstring>

#include "fuser/fuser.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "stdlib/stdlib.h"

namespace taper::api {
namespace {

constexpr int kInterruptedStatus = 130;

Outcome flushed(Outcome outcome) {
  if (std::fflush(stdout) == 0 || outcome.status != 0) return outcome;
  return {1, "", fmt::format("error: cannot write the output: {}\n", std::strerror(errno))};
}

}  // namespace

Engine::Engine(frontend::Program& program, const Source& source, const RunOptions& options)
    : printsStatistics_(options.statistics),
      linker_(program.linker(), options.verify),
      machine_(linker_),
      tier_(machine_, options.jit == Jit::Eager ? jit::Mode::Eager : jit::Mode::Auto, options.verify),
      host_(machine_) {
  std::vector<std::string> arguments = options.arguments;
  arguments.insert(arguments.begin(), source.text && source.path == "<string>" ? "-c" : source.path);
  stdlib::setArguments(std::move(arguments));
  if (options.jit != Jit::Off) machine_.setTier(tier_);
}

Outcome Engine::run(ir::Function& function) {
  hasExited_ = false;
  rt::Value result;
  Outcome outcome = machine_.call(machine_.codeOf(function), {}, &result) ? Outcome{} : afterException();
  machine_.doChores();
  return flushed(std::move(outcome));
}

Outcome Engine::afterException() {
  const rt::Value exception = machine_.takeException();
  if (!machine_.isException(exception, "SystemExit"))
    return {machine_.isException(exception, "KeyboardInterrupt") ? kInterruptedStatus : 1, "",
            interpreter::describeUncaught(exception)};
  hasExited_ = true;
  const rt::Value code = rt::underlying(machine_.perform("get", "code", {&exception, 1}));
  if (code.is(rt::Tag::None)) return {};
  if (code.isIntegral()) return {static_cast<int>(code.asInt() & 0xFF)};
  return {1, "", rt::str(code) + "\n"};
}

Outcome Engine::finish(Outcome outcome) {
  machine_.finish();
  if (printsStatistics_) {
    outcome.errors +=
        fmt::format("jit: {} regions, {} kernels, {} launches, {} fallbacks\n", tier_.statistics().regions,
                    fuser::statistics().compiled, fuser::statistics().launched, tier_.statistics().fallbacks);
  }
  return flushed(std::move(outcome));
}

}  // namespace taper::api
