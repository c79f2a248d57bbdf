#include <cstdio>
#include <cstring>

#include "api/support.h"
#include "fuser/fuser.h"
#include "interpreter/traceback.h"
#include "jit/optimiser.h"
#include "jit/tier.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "stdlib/stdlib.h"

namespace taper {
namespace {

constexpr int kInterruptedStatus = 130;

Outcome afterException(const rt::Value& exception, ir::Linker& linker) {
  const auto isA = [&](std::string_view name) {
    return rt::classOf(exception).derivesFrom(linker.exceptionClass(name));
  };
  if (!isA("SystemExit"))
    return {isA("KeyboardInterrupt") ? kInterruptedStatus : 1, "", interpreter::describeUncaught(exception)};
  const std::vector<rt::Value> arguments = rt::itemsOf(exception.as<rt::Instance>().slots()[rt::kArgsSlot]);
  if (arguments.empty() || arguments.front().is(rt::Tag::None)) return {};
  if (arguments.front().isIntegral()) return {static_cast<int>(arguments.front().asInt() & 0xFF)};
  return {1, "", rt::str(arguments.front()) + "\n"};
}

Outcome runProgram(const Source& source, const RunOptions& options) {
  const std::unique_ptr<frontend::Program> program = api::load(source);
  std::vector<std::string> arguments = options.arguments;
  arguments.insert(arguments.begin(), source.path);
  stdlib::setArguments(std::move(arguments));

  jit::Optimiser linker(program->linker(), options.verify);
  interpreter::Machine machine(linker);
  jit::CompiledTier tier(machine, options.jit == Jit::Eager ? jit::Mode::Eager : jit::Mode::Auto, options.verify);
  if (options.jit != Jit::Off) machine.setTier(tier);
  const rt::HostScope host(machine);

  rt::Value result;
  Outcome outcome = machine.call(machine.codeOf(program->main()), {}, &result)
                        ? Outcome{}
                        : afterException(machine.takeException(), linker);
  machine.finish();
  if (std::fflush(stdout) != 0 && outcome.status == 0)
    outcome = {1, "", fmt::format("error: cannot write the output: {}\n", std::strerror(errno))};
  if (options.statistics) {
    outcome.errors +=
        fmt::format("jit: {} regions, {} kernels, {} launches, {} fallbacks\n", tier.statistics().regions,
                    fuser::statistics().compiled, fuser::statistics().launched, tier.statistics().fallbacks);
  }
  return outcome;
}

}  // namespace

Outcome run(const Source& source, const RunOptions& options) {
  return api::protectedCall([&] { return runProgram(source, options); });
}

Outcome check(const Source& source, bool strict) {
  return api::protectedCall([&] {
    api::load(source, strict);
    return Outcome{};
  });
}

bool interrupt() { return !rt::interruptRequested.exchange(true); }

}  // namespace taper
