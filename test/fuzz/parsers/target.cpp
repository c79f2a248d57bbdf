#include "test/fuzz/parsers/target.h"

#include <cstdlib>
#include <map>

#include "api/registry.h"
#include "runtime/deep_stack.h"
#include "runtime/error.h"
#include "runtime/repr.h"

namespace taper::fuzz {

Target targetFor(std::string_view argument) {
  const std::map<std::string, Target> targets{
      {"source", checkSource},          {"ir", parseIr},         {"pickle", readPickle}, {"model", loadModel},
      {"safetensors", readSafetensors}, {"format", applyFormat}, {"text", readText}};
  for (const auto& [name, target] : targets) {
    if (argument == "--target=" + name) return target;
  }
  fail("the first argument must be --target=NAME");
}

void run(Target target, std::string_view input) {
  api::addAllOps();
  rt::runOn(rt::Stack::Deep, [&] { target(input); });
}

void fail(std::string_view problem) {
  fmt::print(stderr, "{}\n", problem);
  std::abort();
}

bool succeeds(const std::function<void()>& body) {
  try {
    body();
    return true;
  } catch (const rt::Error& error) {
    if (error.kind == rt::ErrorKind::SystemError) fail(rt::str(error.argument));
  } catch (const Error& error) {
    if (error.is("SystemError")) fail(error.what());
  }
  return false;
}

ModelOptions confined() {
  return {.jit = Jit::Off,
          .threads = 1,
          .memoryLimit = std::size_t{256} << 20U,
          .timeout = std::chrono::seconds(3),
          .print = [](std::string_view /*text*/, bool /*isError*/) {}};
}

void dispatch(const Model& script, std::string_view input) {
  const std::size_t end = input.find('\n');
  if (end == std::string_view::npos) return;
  succeeds([&] {
    script.call("apply", Bytes{std::string(input.substr(0, end))}, Bytes{std::string(input.substr(end + 1))});
  });
}

}  // namespace taper::fuzz
