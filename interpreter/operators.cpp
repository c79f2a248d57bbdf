// The operators that ask the running machine about its frames.
#include <mutex>

#include "interpreter/backward.h"
#include "interpreter/generator.h"
#include "ir/bind.h"
#include "runtime/sequences.h"

namespace taper::interpreter {
namespace {

using ir::Int;
using rt::Value;

constexpr ir::Effects kRunsScript = ir::kWorld | ir::kRaises | ir::kCallsScript;

Machine& machine() { return dynamic_cast<Machine&>(rt::currentHost()); }

std::vector<Value> fileLineAndFunction(const Place& place) {
  const lang::Address address = place.address();
  return {rt::decodeLeniently(address.path), Value::ofInt(address.line), rt::Str::make(place.function->displayName)};
}

Value describeCaller(Int depth) {
  const std::vector<Place> places = machine().placesOfCallers(static_cast<std::size_t>(depth) + 1);
  if (depth >= 0 && depth < std::ssize(places)) return rt::Tuple::make(fileLineAndFunction(places[depth]));
  return rt::Tuple::of({rt::Str::make("sys"), Value::ofInt(1), rt::Str::make("<module>")});
}

// The user's frames, innermost first: for each its file, line, function and the text of that line.
Value describeStack() {
  const Value frames = rt::List::make();
  for (const Place& place : machine().placesOfCallers()) {
    std::vector<Value> frame = fileLineAndFunction(place);
    frame.emplace_back(rt::Str::make(place.text()));
    frames.as<rt::List>().append(rt::Tuple::make(frame));
  }
  return frames;
}

void addOps(ir::Registry& ops) {
  define(ops, "generator.raise_inside(of: generator, exception: instance) -> Any | Unbound", kRunsScript,
         [](Generator& generator, const Value& exception) { return generator.raiseInside(exception); });
  define(ops, "generator.close(of: generator) -> None", kRunsScript, [](Generator& generator) { generator.close(); });
  define(ops, "generator.result(of: generator) -> Any", ir::kWorld,
         [](Generator& generator) { return generator.result(); });
  // For an attribute whose name is known only as the program runs.
  define(ops, "value.perform(verb: str, name: str, *operands: Any) -> Any", kRunsScript,
         [](std::string_view verb, std::string_view name, ir::Rest operands) {
           return machine().perform(verb, name, operands);
         });
  // With `accumulates` it adds to `grad`: that of the inputs or, if there are none, of all leaves. Otherwise it gives
  // the inputs' gradients, with None for one that the outputs do not depend on.
  define(ops,
         "tape.run(rules: Any, outputs: tuple[T, ...], seeds: tuple[K, ...], inputs: tuple[V, ...], accumulates: bool, "
         "retains: bool, records: bool) -> tuple[Any, ...]",
         kRunsScript,
         [](const Value& rules, rt::Tuple& outputs, rt::Tuple& seeds, rt::Tuple& inputs, bool accumulates, bool retains,
            bool records) {
           return machine().backward().run(
               rules, {outputs.items(), seeds.items(), inputs.items(), accumulates, retains, records});
         });
  define(ops, "error.current() -> Any", ir::kWorld, [] { return machine().handledException(); });
  define(ops, "error.describe(exception: object) -> str", kRunsScript, [](const Value& exception) {
    if (!machine().isException(exception, "BaseException"))
      rt::raise(rt::ErrorKind::TypeError, "expected an exception");
    return describeUncaught(exception);
  });
  define(ops, "process.caller(depth: int) -> tuple[str, int, str]", ir::kWorld,
         [](Int depth) { return describeCaller(depth); });
  define(ops, "process.stack() -> list[Any]", ir::kWorld, [] { return describeStack(); });
  define(ops, "process.recursion_limit() -> int", ir::kWorld, [] { return machine().recursionLimit(); });
  define(ops, "process.set_recursion_limit(limit: int) -> None", ir::kWorld | ir::kRaises, [](Int limit) {
    if (limit < 1) rt::raise(rt::ErrorKind::ValueError, "recursion limit must be greater or equal than 1");
    machine().setRecursionLimit(limit);
  });
}

}  // namespace

void addMachineOps() {
  static std::once_flag once;
  std::call_once(once, [] { addOps(ir::registry()); });
}

}  // namespace taper::interpreter
