#include "interpreter/machine.h"

#include <sys/mman.h>

#include "interpreter/activation.h"
#include "interpreter/generator.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::interpreter {
namespace {

using rt::ErrorKind;
using rt::Value;

constexpr std::size_t kStackValues = std::size_t{16} << 20U;

// Fresh pages are zero, and so is an Unbound value.
Value* reserveStack() {
  void* pages = mmap(nullptr, kStackValues * sizeof(Value), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<Value*>(pages);
}

}  // namespace

Machine::Machine(ir::Linker& linker) : linker_(linker), stack_(reserveStack()), top_(stack_) {}

Machine::~Machine() {
  while (!closable_.empty()) closable_.front()->abandon();
  dropped_.clear();
  globals_.clear();
  rt::collectCycles();
  munmap(stack_, kStackValues * sizeof(Value));
}

void Machine::setTier(Tier& tier) {
  tier_ = &tier;
  threshold_ = tier.threshold();
}

Value& Machine::addGlobals(std::int64_t slot) {
  globals_.resize(std::max(slot + 1, linker_.module().globalCount()));
  return globals_[slot];
}

void Machine::addHeat(Code& code, std::int64_t work) {
  code.heat += work;
  if (code.heat >= threshold_ && !std::exchange(code.isHot, true)) tier_->prepare(code);
}

Code& Machine::codeOf(ir::Function& function) {
  if (const auto known = code_.find(&function); known != code_.end()) return known->second;
  linker_.materialise(function);
  Code& code = code_.emplace(&function, compile(function)).first->second;
  addHeat(code, 0);
  return code;
}

Code& Machine::calleeOf(Code& caller, const Instruction& call, std::span<const rt::DispatchKey> keys) {
  std::vector<Callee>& known = caller.callees[call.target];
  const auto found =
      std::ranges::find_if(known, [&](const Callee& callee) { return std::ranges::equal(callee.keys, keys); });
  if (found != known.end()) return *found->code;
  Code& code = codeOf(call.node->callee ? *call.node->callee : linker_.resolve(call.node->attribute, keys));
  known.push_back({{keys.begin(), keys.end()}, &code});
  return code;
}

bool Machine::call(Code& code, std::span<const Value> arguments, Value* results) noexcept {
  if (code.function->isGenerator)
    return rt::guarded(
        [&] { *results = rt::Ref<Generator>::adopt(std::make_unique<Generator>(*this, code, arguments).release()); });
  Value* const registers = top_;
  if (code.registers.size() > kStackValues - (registers - stack_))
    return rt::setPending({ErrorKind::RecursionError, {}, {}});
  top_ += code.registers.size();
  std::uninitialized_copy(arguments.begin(), arguments.end(), registers);
  const bool succeeded = Activation(*this, code, registers).run(results);
  top_ = registers;
  return succeeded;
}

Code& Machine::resolve(std::string_view verb, std::string_view name, std::span<const Value> operands) {
  std::vector<rt::DispatchKey> keys;
  std::ranges::transform(operands, std::back_inserter(keys), rt::dispatchKey);
  return codeOf(linker_.resolve(rt::Tuple::of({rt::Str::make(verb), rt::Str::make(name)}), keys));
}

Value Machine::callOrThrow(Code& code, std::span<const Value> arguments) {
  Value result;
  if (!call(code, arguments, &result)) throw rt::takePending();
  return result;
}

Value Machine::perform(std::string_view verb, std::string_view name, std::span<const Value> operands) {
  return callOrThrow(resolve(verb, name, operands), operands);
}

Value Machine::callSpecial(rt::SpecialMethod method, std::span<const Value> arguments) {
  const rt::DispatchKey last = rt::dispatchKey(arguments.back());
  Code*& code = specialMethods_[{method, rt::dispatchKey(arguments.front()).id, last.tag, last.id}];
  if (!code) code = &resolve("method", rt::methodName(method), arguments);
  return callOrThrow(*code, arguments);
}

Value Machine::takeException() {
  rt::Error error = rt::takePending();
  if (error.instance.isBound()) return error.instance;
  const std::span<const Value> arguments(&error.argument, error.argument.isBound() ? 1U : 0U);
  return rt::withFields(makeException(rt::errorName(error.kind), arguments), error);
}

Value Machine::makeException(std::string_view name, std::span<const Value> arguments) {
  rt::Ref<rt::Instance> exception = rt::Instance::make(linker_.exceptionClass(name));
  const std::span<Value> slots = exception->slots();
  slots[rt::kArgsSlot] = rt::Tuple::make(arguments);
  slots[rt::kCauseSlot] = slots[rt::kContextSlot] = slots[rt::kTracebackSlot] = Value::none();
  slots[rt::kSuppressContextSlot] = Value::ofBool(false);
  return exception;
}

bool Machine::isException(const Value& value, std::string_view name) {
  return rt::classOf(value).derivesFrom(linker_.exceptionClass(name));
}

Value Machine::handledException() const {
  for (const Activation* frame = innermost_; frame; frame = frame->caller()) {
    const Value* exception = frame->handledException();
    if (exception && !exception->is(rt::Tag::None)) return *exception;
  }
  return Value::none();
}

std::optional<Place> Machine::placeOfCaller(std::int64_t depth) const {
  for (const Activation* frame = innermost_; frame; frame = frame->caller()) {
    if (!frame->function().isLibrary && frame->span().file && depth-- == 0)
      return Place{&frame->function(), frame->span()};
  }
  return std::nullopt;
}

bool Machine::isCallerInterpreted() const { return innermost_->caller() && innermost_->caller()->staysInterpreted(); }

// An exception may be on its way to a handler.
void Machine::doChores() {
  rt::Error pending = rt::takePending();
  while (std::exchange(rt::choresPending, false)) {
    for (const rt::Ref<Generator>& generator : std::exchange(dropped_, {})) generator->closeQuietly();
    rt::collectCyclesIfDue();
  }
  rt::setPending(std::move(pending));
}

void Machine::finish() {
  for (doChores(); !closable_.empty(); doChores()) rt::Ref(*closable_.front())->closeQuietly();
}

}  // namespace taper::interpreter
