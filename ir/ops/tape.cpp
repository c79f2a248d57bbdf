// The operators through which `torch.autograd` reads and changes the tape.
#include "ir/bind.h"
#include "ir/derivative.h"
#include "ir/ops/groups.h"

namespace taper::ir {
namespace {

using rt::Record;
using rt::Tag;
using rt::Tensor;
using rt::Value;

Tensor& tensorIn(const Value& value) {
  if (!value.is(Tag::Tensor)) rt::raise(rt::ErrorKind::TypeError, "expected a Tensor, not {}", rt::typeName(value));
  return value.as<Tensor>();
}

const Record::Watch* findWatch(const Tensor& tensor) {
  const rt::Edge* edge = tensor.variable ? &tensor.variable->edge : nullptr;
  return edge && *edge ? edge->record->findWatch(edge->output) : nullptr;
}

// Its operands are its inputs, the context and the saved tensors.
void recordFunction(const Value& context, Rest inputs, Rest outputs, Rest saved) {
  std::vector<Record::Operand> operands;
  for (const Value& output : outputs) operands.push_back(rt::operandFor(tensorIn(output), false, false));
  for (const Value& input : inputs) operands.push_back(rt::operandFor(tensorIn(input), false, true));
  operands.push_back({context});
  for (const Value& each : saved) {
    const auto output = std::ranges::find_if(outputs, [&](const Value& other) { return other.isSame(each); });
    operands.push_back(rt::operandFor(tensorIn(each), true, output == outputs.end()));
    operands.back().receives = false;
    if (output != outputs.end()) operands.back().output = static_cast<std::int32_t>(output - outputs.begin());
  }
  const rt::Ref<Record> made = Record::make(Record::Kind::Function, "function");
  made->resultCount = outputs.size();
  made->operands = std::move(operands);
  for (std::uint32_t index = 0; index < outputs.size(); ++index)
    rt::noteOverwritten(outputs[index].as<Tensor>(), {made, index});
}

// The target has become a view of its former self.
void adoptView(Tensor& target, Tensor& view) {
  const rt::Tracking tracking = target.layout.tracking;
  if (rt::mode.tracksGradients && (tracking == rt::Tracking::Leaf || tracking == rt::Tracking::Parameter))
    rt::raise(rt::ErrorKind::RuntimeError,
              "a leaf Variable that requires grad is being used in an in-place operation.");
  const rt::Edge edge = rt::isRecording() ? rt::edgeOf(view) : rt::Edge();
  target.become(view);
  if (edge) rt::setEdge(target, edge);
  if (view.variable && view.variable->base) rt::linkView(target, view);
}

}  // namespace

void addTapeOps(Registry& ops) {
  constexpr Effects kUncompiled = kRaises | kWorld;
  // Gives the new result of a composite a rule of its own, in place of those of its parts.
  define(ops, "tape.derive(rule: str, result: Tensor, *operands: object) -> None", kRaises | kReads,
         [](std::string_view rule, const Value& result, Rest operands) {
           if (rt::isRecording()) record(derivativeNamed(rule), operands, result);
         });
  define(ops,
         "tape.function(context: Any, inputs: tuple[T, ...], outputs: tuple[K, ...], saved: tuple[V, ...]) -> None",
         kUncompiled, [](const Value& context, rt::Tuple& inputs, rt::Tuple& outputs, rt::Tuple& saved) {
           recordFunction(context, inputs.items(), outputs.items(), saved.items());
         });
  define(ops, "tape.adopt_view(target: Tensor, view: Tensor) -> None", kUncompiled,
         [](Tensor& target, Tensor& view) { adoptView(target, view); });
  define(ops, "tape.rule(of: Tensor) -> str", kUncompiled, [](Tensor& tensor) {
    const rt::Edge edge = rt::edgeOf(tensor);
    return edge ? edge.record->rule : std::string_view();
  });
  define(ops, "tape.hide_writes(through: Tensor) -> None", kUncompiled,
         [](Tensor& tensor) { rt::variableOf(tensor).hidesWrites = true; });
  define(ops, "tape.version(of: Tensor) -> int", kUncompiled, [](Tensor& tensor) { return tensor.storage.version(); });
  define(ops, "tape.gradient(of: Tensor) -> Tensor | None", kUncompiled,
         [](Tensor& tensor) { return findWatch(tensor) ? findWatch(tensor)->gradient : Value::none(); });
  define(ops, "tape.set_gradient(of: Tensor, gradient: Tensor | None) -> None", kUncompiled,
         [](Tensor& tensor, const Value& gradient) { rt::watchOf(tensor).gradient = gradient; });
  define(ops, "tape.retains(of: Tensor) -> bool", kUncompiled,
         [](Tensor& tensor) { return findWatch(tensor) && findWatch(tensor)->retains; });
  define(ops, "tape.retain(of: Tensor) -> None", kUncompiled,
         [](Tensor& tensor) { rt::watchOf(tensor).retains = true; });
  // The tensor's table of hooks, which is `empty` if it had none.
  define(ops, "tape.hooks(of: Tensor, empty: Any) -> Any", kUncompiled, [](Tensor& tensor, const Value& empty) {
    Value& hooks = rt::watchOf(tensor).hooks;
    return hooks.isBound() ? hooks : hooks = empty;
  });
}

}  // namespace taper::ir
