#include "interpreter/activation.h"

#include "interpreter/generator.h"
#include "interpreter/traceback.h"
#include "runtime/lending.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::interpreter {

using rt::ErrorKind;
using rt::Value;

template <typename Use>
[[gnu::always_inline]] inline bool Activation::withOperands(const Instruction& instruction, Use&& use) const {
  return rt::lend(
      code_.operandsOf(instruction), [this](Register operand) -> const Value& { return read(operand); }, use);
}

bool Activation::runPrimitive(const Instruction& instruction) const {
  Value& result = registers_[instruction.result];
  result.clear();
  return withOperands(instruction,
                      [&](std::span<const Value> operands) { return instruction.node->op->run(operands, result); });
}

bool Activation::runObserved(const Instruction& instruction) const {
  const ir::Node& node = *instruction.node;
  if (!isKernel(*node.op)) return runPrimitive(instruction);
  machine_.observer_->beginKernel();
  if (!runPrimitive(instruction)) return false;
  machine_.observer_->endKernel(node, {&read(node.op->has(ir::kWrites) ? instruction.a : instruction.result), 1});
  return true;
}

// Its attribute is the kind and message of the error for an Unbound operand.
bool Activation::cast(const Instruction& instruction) const {
  const ir::Node& node = *instruction.node;
  if (node.result()->type.mayBe(read(instruction.a).tag())) return true;
  const Value operand = read(instruction.a);
  // Nothing else would release what the register's type rules out.
  if (instruction.a >= 0 && !code_.registers[instruction.a].mayBe(operand.tag())) registers_[instruction.a].clear();
  if (operand.isBound() || !node.attribute.is(rt::Tag::Tuple)) {
    const std::string message =
        fmt::format("expected {}, not {}", node.result()->type.toString(), rt::typeName(operand));
    return rt::setPending(rt::makeError(ErrorKind::TypeError, message));
  }
  const std::span<Value> parts = node.attribute.as<rt::Tuple>().items();
  return rt::setPending({rt::errorNamed(rt::textOf(parts[0])).value_or(ErrorKind::SystemError), parts[1], {}});
}

void Activation::finish(const Instruction& instruction) {
  const std::span<const Register> operands = code_.operandsOf(instruction);
  for (Value* result = results_; const Register operand : operands) *result++ = read(operand);
  for (const Register operand : instruction.original == Opcode::Return ? operands : std::span<const Register>()) {
    if (operand >= 0) registers_[operand].clear();
  }
  hasFinished_ = true;
}

void Activation::countWork() { machine_.addHeat(code_, rt::tensorWork - std::exchange(workBefore_, rt::tensorWork)); }

bool Activation::hasten() const {
  if (code_.function->isLibrary || code_.function->isGenerator) return false;
  Hotspot* nearest = &code_.calls;
  for (Hotspot& loop : code_.loops) {
    if (loop.head <= address() && address() <= loop.last && loop.weight < nearest->weight) nearest = &loop;
  }
  if (!nearest->unit) nearest->countdown = 0;
  return true;
}

void Activation::yieldArguments() const {
  const Instruction& call = *at_->instruction;
  if (call.original != Opcode::Call || call.handler != kNoHandler || at_[1].instruction->original != Opcode::Release)
    return;
  for (const Register dead : code_.operandsOf(*at_[1].instruction)) {
    Value& value = registers_[dead];
    if (dead != call.result && value.is(rt::Tag::Generator) && value.object()->references > 1) value.clear();
  }
}

// Of an instruction that is followed by the next, unless it raises.
bool Activation::perform(const Instruction& now) {
  const auto result = [&]() -> Value& { return registers_[now.result]; };
  switch (now.original) {
    case Opcode::Copy: return result() = read(now.a), true;
    case Opcode::Take: return result() = std::move(registers_[now.a]), true;
    case Opcode::Release:
      for (const Register dead : code_.operandsOf(now)) registers_[dead].clear();
      return true;
    case Opcode::Catch: return result() = machine_.takeException(), true;
    case Opcode::Call:
    case Opcode::Dynamic:
      if (rt::takeInterrupt()) return rt::setPending({ErrorKind::KeyboardInterrupt, {}, {}});
      return withOperands(
          now, [&](std::span<const Value> operands) { return machine_.callAt(code_, now, operands, result()); });
    case Opcode::Resume: return result() = read(now.a).as<Generator>().resume(), true;
    case Opcode::GlobalGet: return result() = machine_.global(now.node->attribute.asInt()), true;
    case Opcode::GlobalSet: return machine_.global(now.node->attribute.asInt()) = read(now.a), true;
    case Opcode::IsA: return result() = Value::ofBool(now.node->tested.mayBe(read(now.a).tag())), true;
    case Opcode::Cast: return cast(now);
    case Opcode::Guard:
      return (now.node->results.empty() ? read(now.a).asBool() : now.node->result()->type.admits(read(now.a))) ||
             rt::setPending({});
    case Opcode::Raise: return rt::setPending({.instance = read(now.a)});
    case Opcode::Unreachable:
      return rt::setPending(rt::makeError(ErrorKind::SystemError, "reached code that inference ruled out"));
    case Opcode::StrAppend: return result() = read(now.a).as<rt::Str>().append(read(now.b).as<rt::Str>()), true;
    default: return machine_.observer_ ? runObserved(now) : runPrimitive(now);
  }
}

const Step* Activation::repeat(const Instruction& instruction) {
  if (rt::takeInterrupt()) return rt::setPending({ErrorKind::KeyboardInterrupt, {}, {}}), nullptr;
  if (hasWorked()) countWork();
  Hotspot& loop = *static_cast<Hotspot*>(at_->detail);
  if (loop.countdown >= 0) return &code_.steps[instruction.target];
  const CallStack calls = machine_.calls;
  isInNativeLoop_ = true;
  std::optional<Resumption> from;
  isInNativeLoop_ = !rt::guarded([&] { from = machine_.native_->offerLoop(code_, loop, registers_); });
  machine_.calls.innermost = calls.innermost;
  machine_.calls.depth = calls.depth;
  if (isInNativeLoop_) return nullptr;
  return !from ? &code_.steps[instruction.target] : carryOn(*from) ? at_ : nullptr;
}

const Step* Activation::execute(const Step* step) {
  const Instruction& now = *(at_ = step)->instruction;
  const bool isObserved = machine_.observer_ && now.node && !code_.function->isLibrary;
  if (isObserved) machine_.observer_->reach(now.node->span);
  if (now.opcode == Opcode::Site) {
    if (const std::optional<Address> next = machine_.tier_->enter(code_, address(), registers_))
      return &code_.steps[*next];
    if (isObserved) machine_.observer_->reach(now.node->span);
  }
  switch (now.original) {
    case Opcode::Repeat: return repeat(now);
    case Opcode::Jump: return &code_.steps[now.target];
    case Opcode::Branch: return read(now.a).asBool() ? step + 1 : &code_.steps[now.target];
    case Opcode::Yield:
    case Opcode::Return: return finish(now), nullptr;
    default:
      if (!perform(now)) return nullptr;
      doChoresIfDue();
      return step + 1;
  }
}

// Moves to the handler of the instruction that raised, if it has one.
bool Activation::unwind() {
  const Instruction& raiser = *at_->instruction;
  // A `raise` with an attribute passes on an exception that this frame is already part of.
  const bool passesOn = raiser.original == Opcode::Raise && raiser.node->attribute.isBound();
  if (!code_.function->isLibrary && !passesOn) {
    rt::guarded([&] {
      const Value exception = machine_.takeException();
      if (raiser.original == Opcode::Raise || !hasTraceback(exception))
        setContext(exception, machine_.handledException());
      addToTraceback(exception, *code_.function, raiser.node ? raiser.node->span : lang::Span());
      rt::setPending({.instance = exception});
    });
  }
  if (raiser.handler == kNoHandler || isInNativeLoop_) return false;
  at_ = &code_.steps[raiser.handler];
  return true;
}

// False means that the instruction at `at_` has raised.
bool Activation::carryOn(Resumption& from) {
  at_ = &code_.steps[from.address];
  if (Resumption::Inner* inner = from.inner.get()) {
    Value& result = registers_[at_->instruction->result];
    if (inner->generator) {
      result = inner->generator->run(&inner->from);
    } else if (!Activation(*inner->code, inner->registers.data()).run(&result, &inner->from)) {
      return false;
    }
    ++at_;
  }
  doChoresIfDue();
  return !from.raises;
}

// What `run` leaves: a start in the middle, an observer and exceptions.
void Activation::runWithCare(bool goesOn, Resumption* from) noexcept {
  Observer* const observer = machine_.observer_;
  const bool isObserved = observer && !code_.function->isLibrary;
  if (isObserved) rt::guarded([&] { observer->enter(*code_.function); });
  if (from) goesOn = false, rt::guarded([&] { goesOn = carryOn(*from); });
  while (!hasFinished_ && (std::exchange(goesOn, false) || unwind())) {
    rt::guarded([&] {
      if (!observer) return runSteps();
      for (const Step* next = at_; next;) next = execute(next);
    });
  }
  if (isObserved) rt::guarded([&] { observer->leave(); });
  if (!hasFinished_) std::ranges::for_each(std::span(registers_, code_.frameSize), &Value::clear);
}

bool Activation::refuse() noexcept {
  std::ranges::for_each(std::span(registers_, code_.frameSize), &Value::clear);
  return rt::guarded([] { rt::raise(ErrorKind::RecursionError, "maximum recursion depth exceeded"); });
}

// Clang's sanitizer would look for a signature before the entry, and generated code has none.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
bool Activation::callNative(Code& code, Value* arguments, std::size_t count, Value* result) noexcept {
  Machine& machine = *code.machine;
  if (!code.isNative && !rt::guarded([&] { machine.native_->offerFunction(code); })) {
    std::ranges::for_each(std::span(arguments, count), &Value::clear);
    return false;
  }
  if (!code.isNative) return Activation(code, arguments).run(result);
  const CallStack calls = machine.calls;
  const Returned returned = code.entry(arguments, &code);
  machine.calls.innermost = calls.innermost;
  machine.calls.depth = calls.depth;
  std::ranges::for_each(std::span(arguments, count), &Value::clear);
  if (returned.tag == Returned::kRaised) return false;
  *result = Value::adopt(static_cast<rt::Tag>(returned.tag), returned.bits);
  return true;
}

}  // namespace taper::interpreter
