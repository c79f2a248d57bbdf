#include "interpreter/machine.h"

#include <sys/mman.h>

#include "interpreter/activation.h"
#include "interpreter/backward.h"
#include "interpreter/generator.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::interpreter {
namespace {

using rt::ErrorKind;
using rt::Value;

constexpr std::size_t kStackValues = std::size_t{16} << 20U;
constexpr std::int64_t kMostGlobals = std::int64_t{4} << 20U;
constexpr std::size_t kReservedBytes = (kStackValues + kMostGlobals) * sizeof(Value);

// What the native stack holds. Below that, the library's frames may be a multiple of the limit on the user's.
constexpr std::int64_t kDeepestCall = 200'000;
constexpr std::int64_t kLibraryFramesPerUserFrame = 10;
constexpr std::int64_t kUsualRecursionLimit = 1000;

// Fresh pages are zero, and so is an Unbound value.
Value* reserveStack() {
  void* pages =
      mmap(nullptr, kReservedBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<Value*>(pages);
}

// The first callees of an instruction are in the order that it met them. The rest are sorted by their keys.
constexpr std::ptrdiff_t kUnsortedCallees = 8;

std::uint64_t rankOf(rt::DispatchKey key) { return static_cast<std::uint64_t>(key.tag) << 32U | key.id; }

// The callee for these operands, or else null and the place for it. A callee with no keys takes any.
template <typename Operand, typename KeyOf>
[[gnu::always_inline]] inline std::pair<Code*, std::vector<Callee>::const_iterator> findCallee(
    const std::vector<Callee>& known, std::span<const Operand> operands, KeyOf keyOf) {
  const auto fits = [&](const Callee& each) {
    return std::ranges::equal(each.keys, operands.first(each.keys.size()), {}, {}, keyOf);
  };
  auto next = known.begin();
  for (; next != known.end() && next - known.begin() < kUnsortedCallees; ++next) {
    if (fits(*next)) return {next->code, next};
  }
  next = std::partition_point(next, known.end(), [&](const Callee& each) {
    return std::ranges::lexicographical_compare(each.keys, operands, {}, rankOf,
                                                [&](const Operand& operand) { return rankOf(keyOf(operand)); });
  });
  return {next != known.end() && fits(*next) ? next->code : nullptr, next};
}

// Visits where each call has got to, inlined or not, from the innermost outwards until `visit` returns true.
bool anyPosition(const CallStack& calls, const std::function<bool(const Position&)>& visit) {
  for (const Frame* frame = calls.innermost; frame; frame = frame->caller) {
    const Position own = frame->position ? *frame->position : static_cast<const Activation*>(frame)->reached();
    for (const Position* each = &own; each; each = each->outer) {
      if (visit(*each)) return true;
    }
  }
  return false;
}

}  // namespace

Machine::Machine(ir::Linker& linker)
    : linker_(linker), stack_(reserveStack()), top_(stack_), globals_(stack_ + kStackValues) {
  heap.open();
  setRecursionLimit(kUsualRecursionLimit);
}

Machine::~Machine() {
  while (!closable_.empty()) closable_.front()->abandon();
  dropped_.clear();
  backward_.reset();
  std::for_each(globals_, globals_ + globalCount_, std::mem_fn(&Value::clear));
  rt::collectCycles();
  munmap(stack_, kReservedBytes);
}

Backward& Machine::backward() {
  if (!backward_) backward_ = std::make_unique<Backward>(*this);
  return *backward_;
}

void Machine::setTier(Tier& tier) {
  tier_ = &tier;
  threshold_ = tier.threshold();
}

Value& Machine::addGlobals(std::int64_t slot) {
  if (slot >= kMostGlobals) rt::raise(ErrorKind::MemoryError, "a program may have {} global variables", kMostGlobals);
  globalCount_ = slot + 1;
  return globals_[slot];
}

void Machine::setRecursionLimit(std::int64_t limit) {
  recursionLimit_ = limit;
  limit = std::min(limit, kDeepestCall);
  calls.limits = limit + std::min(limit * kLibraryFramesPerUserFrame, kDeepestCall) * CallStack::kLibraryFrame;
}

void Machine::addHeat(Code& code, std::int64_t work) {
  code.heat += work;
  if (code.heat >= threshold_ && !std::exchange(code.isHot, true)) tier_->prepare(code);
}

Code& Machine::codeOf(ir::Function& function) {
  if (const auto known = code_.find(&function); known != code_.end()) return known->second;
  linker_.materialise(function);
  rt::mode.keepsTape = linker_.module().mayDifferentiate;
  Code& code = code_.emplace(&function, compile(function)).first->second;
  code.machine = this;
  code.entry = interpret;
  code.depth = function.isLibrary ? CallStack::kLibraryFrame : CallStack::kUserFrame;
  code.frameSize = code.registers.size();
  if (native_) {
    if (!function.isGenerator) code.calls.countdown = native_->threshold(code);
    for (Hotspot& loop : code.loops) loop.countdown = native_->threshold(code);
  }
  if (!rt::guarded([&] { encodeSteps(code); })) {
    code_.erase(&function);
    throw rt::takePending();
  }
  addHeat(code, 0);
  return code;
}

Code& Machine::calleeOf(Code& caller, const Instruction& call, std::span<const rt::DispatchKey> keys) {
  std::vector<Callee>& known = caller.callees[call.target];
  if (Code* const found = findCallee(known, keys, std::identity()).first) return *found;
  Code& code = codeOf(call.node->callee ? *call.node->callee : linker_.resolve(call.node->attribute, keys));
  known.insert(findCallee(known, keys, std::identity()).second, {{keys.begin(), keys.end()}, &code});
  return code;
}

bool Machine::call(Code& code, std::span<const Value> arguments, Value* results) noexcept {
  if (code.function->isGenerator)
    return rt::guarded(
        [&] { *results = rt::Ref<Generator>::adopt(std::make_unique<Generator>(*this, code, arguments).release()); });
  return Activation::call(code, results, [&](Value* registers) {
    std::uninitialized_copy(arguments.begin(), arguments.end(), registers);
    return arguments.size();
  });
}

bool Machine::callAt(Code& caller, const Instruction& instruction, std::span<const Value> arguments,
                     Value& result) noexcept {
  const auto keyOf = [](const Value& argument) { return rt::dispatchKey(argument); };
  Code* callee = findCallee(caller.callees[instruction.target], arguments, keyOf).first;
  if (callee) return call(*callee, arguments, &result);
  const bool isFound = rt::guarded([&] {
    std::vector<rt::DispatchKey> keys;
    if (instruction.original == Opcode::Dynamic)
      std::ranges::transform(arguments, std::back_inserter(keys), rt::dispatchKey);
    callee = &calleeOf(caller, instruction, keys);
  });
  return isFound && call(*callee, arguments, &result);
}

Returned Machine::interpret(const Value* arguments, Code* code) noexcept {
  Value result;
  return Returned::of(code->machine->call(*code, {arguments, code->function->body.parameters.size()}, &result), result);
}

Returned Machine::finishCall(Code& code, std::span<Value> registers, Resumption& from) noexcept {
  Value result;
  return Returned::of(Activation(code, registers.data()).run(&result, &from), result);
}

Code& Machine::resolve(std::string_view verb, std::string_view name, std::span<const Value> operands) {
  return resolve(rt::Tuple::of({rt::Str::make(verb), rt::Str::make(name)}), operands);
}

Code& Machine::resolve(const Value& operation, std::span<const Value> operands) {
  std::vector<rt::DispatchKey> keys;
  std::ranges::transform(operands, std::back_inserter(keys), rt::dispatchKey);
  return codeOf(linker_.resolve(operation, keys));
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

// Native code never enters a handler.
Value Machine::handledException() const {
  for (const Frame* frame = calls.innermost; frame; frame = frame->caller) {
    const Value* exception = frame->position ? nullptr : static_cast<const Activation*>(frame)->handledException();
    if (exception && !exception->is(rt::Tag::None)) return *exception;
  }
  return Value::none();
}

std::vector<Place> Machine::placesOfCallers(std::size_t most) const {
  std::vector<Place> places;
  anyPosition(calls, [&](const Position& each) {
    const ir::Function& function = *each.code->function;
    const lang::Span span =
        function.isLibrary || !each.at || !each.at->node ? lang::Span() : each.at->node->span.original();
    if (span.file) places.push_back({&function, span});
    return places.size() >= most;
  });
  return places;
}

bool Machine::isInSealedCode() const {
  return anyPosition(calls, [](const Position& each) { return each.code->function->isSealed; });
}

bool Machine::isCallerInterpreted() const {
  const Frame* caller = calls.innermost->caller;
  return !caller || caller->position || static_cast<const Activation*>(caller)->staysInterpreted();
}

void Machine::hastenCaller() const {
  for (const Frame* frame = calls.innermost->caller; frame && !frame->position; frame = frame->caller) {
    if (static_cast<const Activation*>(frame)->hasten()) return;
  }
}

void Machine::yieldArguments() const {
  for (const Frame* frame = calls.innermost; !frame->position && frame->caller && !frame->caller->position;
       frame = frame->caller) {
    if (!static_cast<const Activation*>(frame)->reached().code->function->isLibrary) return;
    static_cast<const Activation*>(frame->caller)->yieldArguments();
  }
}

// An exception may be on its way to a handler.
void Machine::doChores() {
  rt::Error pending = rt::takePending();
  while (heap.choresPending.exchange(false, std::memory_order_relaxed)) {
    for (const rt::Ref<Generator>& generator : std::exchange(dropped_, {})) generator->closeQuietly();
    rt::collectCyclesIfDue();
  }
  rt::setPending(std::move(pending));
}

void Machine::finish() {
  for (doChores(); !closable_.empty(); doChores()) rt::Ref(*closable_.front())->closeQuietly();
}

}  // namespace taper::interpreter
