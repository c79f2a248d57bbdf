#include "api/support.h"

#include <pthread.h>

#include <csignal>
#include <mutex>

#include "api/embedding/host_calls.h"
#include "archive/zip/format.h"
#include "interpreter/machine.h"
#include "ir/text.h"
#include "runtime/deep_stack.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "snapshot/snapshot.h"
#include "stdlib/stdlib.h"

namespace taper::api {
namespace {

constexpr int kUsageStatus = 2;

}  // namespace

void addAllOps() {
  static std::once_flag once;
  std::call_once(once, [] {
    stdlib::addNativeBindings();
    interpreter::addMachineOps();
    snapshot::addBundleOps(ir::registry());
    addHostOps(ir::registry());
  });
}

Outcome callCatching(const std::function<Outcome()>& body) {
  try {
    addAllOps();
    return body();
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

frontend::Options optionsFor(const Source& source, bool strict) {
  return {stdlib::findSource, stdlib::moduleNames(), source.importPaths, false, strict};
}

void misused(std::string_view problem) { throw Failure{fmt::format("error: {}\n", problem), kUsageStatus}; }

rt::Value parseInput(const std::string& text) {
  if (const std::optional<ir::Type> type = ir::parseType(text); type && type->layout())
    return rt::Tensor::abstract(*type->layout());
  if (const std::optional<rt::Value> constant = ir::parseConstant(text); constant && constant->isBound())
    return *constant;
  misused(fmt::format("the input '{}' is neither a tensor type, such as float32[2,3], nor a literal", text));
}

std::string readSource(const Source& source) {
  std::string problem;
  std::optional<std::string> bytes = source.text ? source.text : lang::readFile(source.path, problem);
  if (!bytes) throw Failure{fmt::format("error: cannot read '{}': {}\n", source.path, problem)};
  if (bytes->starts_with(archive::zip::kLocalHeader)) {
    throw Failure{fmt::format(
        "error: '{}' is an archive, not a program. Load it with torch.jit.load, or list it with 'taper inspect'\n",
        source.path)};
  }
  return std::move(*bytes);
}

void requireNoErrors(const lang::Diagnostics& diagnostics, bool colour) {
  if (!diagnostics.empty()) throw Failure{diagnostics.render(colour)};
}

std::unique_ptr<frontend::Program> load(const Source& source, bool colour) {
  auto program = std::make_unique<frontend::Program>(optionsFor(source));
  lang::Diagnostics diagnostics;
  program->load(source.path, readSource(source), diagnostics);
  requireNoErrors(diagnostics, colour);
  return program;
}

}  // namespace taper::api
