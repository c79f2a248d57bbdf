#include "interpreter/activation.h"

#include "interpreter/generator.h"
#include "interpreter/traceback.h"
#include "runtime/error.h"
#include "runtime/lending.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/tensor/tensor.h"

namespace taper::interpreter {
namespace {

using rt::ErrorKind;
using rt::Value;

// What the native stack holds. Below that, the library's frames may be a multiple of the limit on the user's.
constexpr int kDeepestCall = 200'000;
constexpr int kLibraryFramesPerUserFrame = 10;

// A cast's attribute is the kind and message of the error for an Unbound operand.
bool failCast(const ir::Node& cast, const Value& operand) {
  if (operand.isBound() || !cast.attribute.is(rt::Tag::Tuple)) {
    const std::string message =
        fmt::format("expected {}, not {}", cast.result()->type.toString(), rt::typeName(operand));
    return rt::setPending(rt::makeError(ErrorKind::TypeError, message));
  }
  const std::span<Value> parts = cast.attribute.as<rt::Tuple>().items();
  return rt::setPending({rt::errorNamed(rt::textOf(parts[0])).value_or(ErrorKind::SystemError), parts[1], {}});
}

}  // namespace

template <typename Use>
[[gnu::always_inline]] inline bool Machine::Activation::withOperands(const Instruction& instruction, Use&& use) const {
  return rt::lend(
      code_.operandsOf(instruction), [this](Register operand) -> const Value& { return read(operand); }, use);
}

bool Machine::Activation::runPrimitive(const Instruction& instruction) const {
  Value& result = registers_[instruction.result];
  result.clear();
  return withOperands(instruction,
                      [&](std::span<const Value> operands) { return instruction.node->op->run(operands, result); });
}

bool Machine::Activation::runObserved(const Instruction& instruction) const {
  const ir::Node& node = *instruction.node;
  if (!isKernel(*node.op)) return runPrimitive(instruction);
  machine_.observer_->beginKernel();
  if (!runPrimitive(instruction)) return false;
  machine_.observer_->endKernel(node, {&read(node.op->has(ir::kWrites) ? instruction.a : instruction.result), 1});
  return true;
}

bool Machine::Activation::runCall(const Instruction& instruction) const {
  return withOperands(instruction, [&](std::span<const Value> operands) {
    for (const Callee& known : code_.callees[instruction.target]) {
      const auto keyed = operands.first(known.keys.size());
      if (std::ranges::equal(known.keys, keyed, {}, {}, rt::dispatchKey))
        return machine_.call(*known.code, operands, &registers_[instruction.result]);
    }
    std::vector<rt::DispatchKey> keys;
    if (instruction.original == Opcode::Dynamic)
      std::ranges::transform(operands, std::back_inserter(keys), rt::dispatchKey);
    return machine_.call(machine_.calleeOf(code_, instruction, keys), operands, &registers_[instruction.result]);
  });
}

void Machine::Activation::finish(const Instruction& instruction, Value* results) const {
  const std::span<const Register> operands = code_.operandsOf(instruction);
  for (const Register operand : operands) *results++ = read(operand);
  for (const Register operand : operands) {
    if (operand >= 0) registers_[operand].clear();
  }
}

void Machine::Activation::countWork() {
  if (rt::tensorWork != workBefore_)
    machine_.addHeat(code_, rt::tensorWork - std::exchange(workBefore_, rt::tensorWork));
}

// False means that the instruction at `at_` raised.
template <bool IsObserved>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat switch is what makes dispatch quick.
bool Machine::Activation::interpret(Value* results) {
  const Instruction* const first = code_.instructions.data();
  Value* const registers = registers_;
  const Value* const constants = code_.constants.data();
  for (const Instruction* next = at_;;) {
    const Instruction& now = *(at_ = next++);
    const auto a = [&]() -> const Value& { return now.a >= 0 ? registers[now.a] : constants[~now.a]; };
    const auto b = [&]() -> const Value& { return now.b >= 0 ? registers[now.b] : constants[~now.b]; };
    // A register for a scalar never holds an object, so there is nothing to release.
    const auto scalar = [&](Value value) { new (&registers[now.result]) Value(std::move(value)); };
    const auto checked = [&](bool overflowed, const std::int64_t& value) {
      if (overflowed) return runPrimitive(now);
      scalar(Value::ofInt(value));
      return true;
    };
    std::int64_t number = 0;
    bool succeeded = true;
    Opcode opcode = now.opcode;
    if (IsObserved && now.node && !code_.function->isLibrary) machine_.observer_->reach(now.node->span);
    if (opcode == Opcode::Site) [[unlikely]] {
      if (const std::optional<Address> resume = machine_.tier_->enter(code_, &now - first, registers)) {
        next = first + *resume;
        continue;
      }
      opcode = now.original;
      if (IsObserved && !code_.function->isLibrary) machine_.observer_->reach(now.node->span);
    }
    switch (opcode) {
      case Opcode::Copy: registers[now.result] = a(); break;
      case Opcode::Take: registers[now.result] = std::move(registers[now.a]); break;
      case Opcode::Release:
        for (const Register dead : code_.operandsOf(now)) registers[dead].clear();
        break;
      case Opcode::Repeat:
        if (rt::takeInterrupt()) return rt::setPending({ErrorKind::KeyboardInterrupt, {}, {}});
        countWork();
        [[fallthrough]];
      case Opcode::Jump: next = first + now.target; continue;
      case Opcode::Branch:
        if (!a().asBool()) next = first + now.target;
        continue;
      case Opcode::Catch: registers[now.result] = machine_.takeException(); break;
      case Opcode::Call:
      case Opcode::Dynamic:
        succeeded = rt::takeInterrupt() ? rt::setPending({ErrorKind::KeyboardInterrupt, {}, {}}) : runCall(now);
        break;

      case Opcode::Yield: *results = a(); return true;
      case Opcode::Resume: registers[now.result] = a().template as<Generator>().resume(); break;
      case Opcode::GlobalGet: registers[now.result] = machine_.global(now.node->attribute.asInt()); break;
      case Opcode::GlobalSet: machine_.global(now.node->attribute.asInt()) = a(); break;
      case Opcode::IsA: scalar(Value::ofBool(now.node->tested.mayBe(a().tag()))); continue;
      case Opcode::Cast: succeeded = now.node->result()->type.mayBe(a().tag()) || failCast(*now.node, a()); break;
      case Opcode::Guard:
        succeeded =
            (now.node->results.empty() ? a().asBool() : now.node->result()->type.admits(a())) || rt::setPending({});
        break;
      case Opcode::Return: finish(now, results); return true;
      case Opcode::Raise: return rt::setPending({.instance = a()});
      case Opcode::Site:
      case Opcode::Unreachable:
        return rt::setPending(rt::makeError(ErrorKind::SystemError, "reached code that inference ruled out"));
      case Opcode::Primitive: succeeded = IsObserved ? runObserved(now) : runPrimitive(now); break;
      case Opcode::IntAdd:
        succeeded = checked(__builtin_add_overflow(a().asInt(), b().asInt(), &number), number);
        break;
      case Opcode::IntSubtract:
        succeeded = checked(__builtin_sub_overflow(a().asInt(), b().asInt(), &number), number);
        break;
      case Opcode::IntMultiply:
        succeeded = checked(__builtin_mul_overflow(a().asInt(), b().asInt(), &number), number);
        break;
      case Opcode::IntLess: scalar(Value::ofBool(a().asInt() < b().asInt())); continue;
      case Opcode::IntLessEqual: scalar(Value::ofBool(a().asInt() <= b().asInt())); continue;
      case Opcode::IntEqual: scalar(Value::ofBool(a().asInt() == b().asInt())); continue;
      case Opcode::IntNotEqual: scalar(Value::ofBool(a().asInt() != b().asInt())); continue;
      case Opcode::FloatAdd: scalar(Value::ofFloat(a().asFloat() + b().asFloat())); continue;
      case Opcode::FloatSubtract: scalar(Value::ofFloat(a().asFloat() - b().asFloat())); continue;
      case Opcode::FloatMultiply: scalar(Value::ofFloat(a().asFloat() * b().asFloat())); continue;
      case Opcode::FloatLess: scalar(Value::ofBool(a().asFloat() < b().asFloat())); continue;
      case Opcode::StrAppend:
        succeeded =
            rt::guarded([&] { registers[now.result] = a().template as<rt::Str>().append(b().template as<rt::Str>()); });
        break;
      case Opcode::ListLength: scalar(Value::ofInt(a().template as<rt::List>().size())); continue;
      case Opcode::ListGet:
        if (b().bits() < static_cast<std::uint64_t>(a().template as<rt::List>().size())) {
          registers[now.result] = a().template as<rt::List>().at(b().asInt());
        } else {
          succeeded = runPrimitive(now);
        }
    }
    if (!succeeded) [[unlikely]]
      return false;
    if (rt::choresPending) [[unlikely]]
      machine_.doChores();
  }
}

// Moves to the handler of the instruction that raised, if it has one.
bool Machine::Activation::unwind() {
  // A `raise` with an attribute passes on an exception that this frame is already part of.
  const bool passesOn = at_->original == Opcode::Raise && at_->node->attribute.isBound();
  if (!code_.function->isLibrary && !passesOn) {
    rt::guarded([&] {
      const Value exception = machine_.takeException();
      if (at_->original == Opcode::Raise || !hasTraceback(exception))
        setContext(exception, machine_.handledException());
      addToTraceback(exception, *code_.function, span());
      rt::setPending({.instance = exception});
    });
  }
  if (at_->handler == kNoHandler) return false;
  at_ = &code_.instructions[at_->handler];
  return true;
}

bool Machine::Activation::run(Value* results, bool raises) noexcept {
  const int userFrames = code_.function->isLibrary ? 0 : 1;
  bool succeeded = false;
  if (machine_.userDepth_ + userFrames > machine_.recursionLimit || machine_.depth_ >= kDeepestCall ||
      machine_.depth_ / kLibraryFramesPerUserFrame >= machine_.recursionLimit) {
    rt::guarded([] { rt::raise(ErrorKind::RecursionError, "maximum recursion depth exceeded"); });
  } else {
    machine_.userDepth_ += userFrames;
    ++machine_.depth_;
    workBefore_ = rt::tensorWork;
    caller_ = std::exchange(machine_.innermost_, this);
    Observer* const observer = machine_.observer_;
    if (observer && userFrames > 0) rt::guarded([&] { observer->enter(*code_.function); });
    for (bool goesOn = !raises || unwind(); goesOn; goesOn = !succeeded && unwind()) {
      rt::guarded([&] { succeeded = observer ? interpret<true>(results) : interpret<false>(results); });
    }
    if (observer && userFrames > 0) rt::guarded([&] { observer->leave(); });
    machine_.innermost_ = caller_;
    countWork();
    machine_.userDepth_ -= userFrames;
    --machine_.depth_;
  }
  if (!succeeded) std::ranges::for_each(std::span(registers_, code_.registers.size()), &Value::clear);
  return succeeded;
}

}  // namespace taper::interpreter
