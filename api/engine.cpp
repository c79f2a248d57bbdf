#include "api/engine.h"

#include <cstdio>
#include <cstring>
#include <filesystem>

#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "stdlib/process.h"

namespace taper::api {
namespace {

constexpr int kInterruptedStatus = 130;

Outcome flushed(Outcome outcome) {
  if (std::fflush(stdout) == 0 || outcome.status != 0) return outcome;
  return {1, "", fmt::format("error: cannot write the output: {}\n", std::strerror(errno))};
}

std::unique_ptr<jit::Inspector> inspectorFor(const Source& source, const RunOptions& options,
                                             std::unique_ptr<jit::Inspector> given) {
  if (std::error_code absent; std::filesystem::equivalent(options.trace, source.path, absent))
    throw Failure{fmt::format("error: the trace would overwrite the program, {}\n", source.path)};
  std::vector<std::unique_ptr<jit::Inspector>> all;
  if (given) all.push_back(std::move(given));
  if (options.explain) all.push_back(jit::makeExplainer(options.jit != Jit::Off));
  if (options.profile) all.push_back(jit::makeProfiler());
  if (!options.trace.empty()) all.push_back(jit::makeTraceWriter(options.trace));
  return jit::combine(std::move(all));
}

jit::Mode modeFor(Jit jit) {
  return jit == Jit::Eager ? jit::Mode::Eager : jit == Jit::Blocking ? jit::Mode::Blocking : jit::Mode::Auto;
}

}  // namespace

Engine::Engine(frontend::Program& program, const Source& source, const RunOptions& options,
               std::unique_ptr<jit::Inspector> inspector)
    : printsStatistics_(options.statistics),
      listsReport_(inspector != nullptr),
      inspector_(inspectorFor(source, options, std::move(inspector))),
      linker_(program.linker(), options.verify),
      machine_(linker_),
      tier_(machine_, modeFor(options.jit), options.verify, inspector_.get()),
      native_(tier_, modeFor(options.jit), options.endsProcess),
      attachment_(std::in_place, *this) {
  std::vector<std::string> arguments = options.arguments;
  arguments.insert(arguments.begin(), source.text && source.path == "<string>" ? "-c" : source.path);
  stdlib::Process::current().arguments = std::move(arguments);
  if (options.jit != Jit::Off) machine_.setTier(tier_);
  // An inspector has to see each line.
  if (options.jit != Jit::Off && !inspector_) machine_.setNativeTier(native_);
  machine_.setObserver(inspector_.get());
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
  if (inspector_) {
    const jit::Inspector::Report report = inspector_->finish();
    (listsReport_ ? outcome.output : outcome.errors) += report.text;
    if (report.isFailure && outcome.status == 0) outcome.status = 1;
  }
  if (printsStatistics_) {
    const jit::Statistics counts = tier_.statistics();
    const auto& [units, exits] = native_.statistics();
    outcome.errors +=
        fmt::format("jit: {} regions, {} kernels, {} launches, {} fallbacks, {} kernels from disk{}{}\n",
                    counts.regions, counts.kernels, counts.launches, counts.fallbacks, counts.kernelsFromDisk,
                    counts.replays == 0 ? "" : fmt::format(", {} launches of CUDA graphs", counts.replays),
                    units == 0 ? "" : fmt::format(", {} native units, {} exits", units, exits));
  }
  return flushed(std::move(outcome));
}

}  // namespace taper::api
