#include "jit/specialiser.h"

#include "interpreter/generator.h"
#include "ir/signature.h"
#include "jit/tape_segment.h"
#include "jit/tensor_tracer.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::jit {
namespace {

using interpreter::Address;
using interpreter::Code;
using interpreter::Instruction;
using interpreter::Opcode;
using interpreter::Register;
using rt::Tag;
using rt::Value;

constexpr int kMostInstructions = 1'000'000;
constexpr std::size_t kMostTensorOperators = 4000;
constexpr int kMostUnrolledTrips = 128;  // Of a loop that makes tensors.
constexpr int kDeepestCall = 64;

// A special method is script code that a kernel would run for real, so here it is refused.
struct NoScripts final : rt::Host {
  Value callSpecial(rt::SpecialMethod /*method*/, std::span<const Value> /*arguments*/) override { refuse(); }
  Value perform(std::string_view /*verb*/, std::string_view /*name*/, std::span<const Value> /*operands*/) override {
    refuse();
  }
  [[noreturn]] static void refuse() { rt::raise(rt::ErrorKind::SystemError, "it needs a special method of an object"); }
};

// The tensors in a value, at any depth.
void addTensors(const Value& value, std::vector<Value>& tensors) {
  const rt::NestingGuard guard;
  if (value.is(Tag::Tensor)) tensors.push_back(value);
  if (value.is(Tag::Tuple) || value.is(Tag::List)) {
    for (const Value& item : rt::itemsOf(value)) addTensors(item, tensors);
  } else if (value.is(Tag::Dict)) {
    for (const rt::Dict::Entry& entry : value.as<rt::Dict>().entries()) addTensors(entry.value, tensors);
  } else if (value.is(Tag::Instance)) {
    for (std::size_t slot = 0; slot < value.as<rt::Instance>().slotCount; ++slot)
      addTensors(value.as<rt::Instance>().slots()[slot], tensors);
  }
}

class Specialiser {
 public:
  Specialiser(interpreter::Machine& machine, const Frame& frame, History& history)
      : machine_(machine),
        frame_(frame),
        residual_(*region_, history),
        tensors_(residual_, *region_, history),
        root_{frame.code, frame.start, 0, {}} {
    region_->function.name = frame.code.function->name + ".region";
    region_->function.isLibrary = true;
    region_->function.isBackward = frame.code.function->isBackward;
    region_->history = &history;
    region_->function.result = ir::Type::any() | Tag::Unbound;
    residual_.pin(residual_.builder.primitive("mode.key", {}), execute(ir::op("mode.key"), {}));
  }

  // Runs the frame's own instructions, up to `limit` of them. Returns how many it took to reach the last tensor.
  std::size_t run(std::size_t limit, Specialisation& outcome) {
    std::vector<Address>& passed = outcome.passed;
    std::size_t useful = 0;
    std::size_t canEndAfter = 0;
    int tensorsCovered = 0;
    try {
      while (passed.size() < limit) {
        const Address address = root_.next;
        const Instruction& instruction = frame_.code.instructions[address];
        if (instruction.original == Opcode::Repeat || instruction.original == Opcode::Return) break;

        step(root_);
        passed.push_back(address);
        if (holdsGenerator()) continue;
        canEndAfter = passed.size();
        if (std::exchange(tensorsCovered, tensors_.tensorsMade()) != tensors_.tensorsMade()) useful = passed.size();
      }
    } catch (const Stop& stop) {
      outcome.obstacle.what = describe(stop);
    } catch (const rt::Error&) {
      outcome.obstacle.what = "its values are nested too deeply";
    }
    passed.resize(canEndAfter);
    outcome.obstacle.where = residual_.builder.span;
    outcome.obstacle.followsTensors = !region_->operators.empty();
    return useful;
  }

  Place context() const { return residual_.context(); }

  std::unique_ptr<Region> finish() && {
    std::vector<Value> outputs;
    for (const auto& [each, value] : written_) {
      const bool isLive = frame_.live[root_.next].contains(each);
      if (isLive) outputs.push_back(value);
      if (isLive || frame_.live[frame_.start].contains(each))
        (isLive ? region_->outputs : region_->released).push_back(each);
    }
    for (const auto& [unread, result] : root_.unread) {
      if (!std::ranges::binary_search(region_->outputs, unread)) discarded_.push_back(result);
    }
    for (const Value& ignored : discarded_) addTensors(ignored, outputs);
    std::vector<ir::Value*> results = residual_.finish(outputs);
    if (rt::mode.records()) emitTapeSegment(residual_);
    residual_.builder.add(ir::Form::Return, std::move(results));
    region_->instructions = instructions_;
    region_->resume = root_.next;
    return std::move(region_);
  }

 private:
  struct Activation {
    Code& code;
    Address next;
    Place place = 0;
    std::vector<Value> registers = std::vector<Value>(code.registers.size());
    // Results that the user's code ignores are still computed, or a loop that times a model would measure nothing.
    std::map<Register, Value> unread;
    bool hasJustRepeated = false;
    int trips = 0;
    int tensorsAtLastTrip = 0;
  };

  // A generator that the region has made. The real object only stands for it, and is never run.
  struct Suspended {
    Value object;
    Activation activation;
    bool hasEnded = false;
    bool isRunning = false;
  };

  // A region cannot end while one is in use, as it could not be rebuilt.
  bool holdsGenerator() {
    std::erase_if(generators_, [](const auto& entry) { return entry.second.object.object()->references == 1; });
    return !generators_.empty();
  }

  Value suspend(Activation activation) {
    if (activation.code.cleansUp) throw Stop{"it uses a generator that has to be closed"};
    Value object = rt::Ref<interpreter::Generator>::adopt(new interpreter::Generator(machine_, activation.code, {}));
    generators_.emplace(object.object(), Suspended{object, std::move(activation)});
    return object;
  }

  Value resume(const Value& generator) {
    const auto found = generators_.find(generator.object());
    if (found == generators_.end() || found->second.isRunning) throw Stop{"it uses a generator from outside"};
    if (depth_ == 0) throw Stop{"it loops over a generator, so the loop's body is compiled by itself"};
    Suspended& suspended = found->second;
    if (suspended.hasEnded) return {};
    suspended.isRunning = true;
    Activation& activation = suspended.activation;
    Value item = runToReturn(activation);
    suspended.isRunning = false;
    suspended.hasEnded = activation.code.instructions[activation.next - 1].original == Opcode::Return;
    return suspended.hasEnded ? Value() : item;
  }

  Value runToReturn(Activation& activation) {
    if (++depth_ > kDeepestCall) throw Stop{"its calls are nested too deeply"};
    std::optional<Value> result;
    while (!result) result = step(activation);
    --depth_;
    for (const auto& [unread, ignored] : std::exchange(activation.unread, {})) discarded_.push_back(ignored);
    return *result;
  }

  std::string describe(const Stop& stop) const {
    const rt::Error error = rt::takePending();
    if (!stop.why.empty()) return std::string(stop.why);
    if (error.argument.is(Tag::Str)) return std::string(rt::textOf(error.argument));
    switch (stoppedAt_->form()) {
      case ir::Form::Raise: return "it raises an exception";
      case ir::Form::Cast: return "it reads a global variable, which has no value unless the program runs";
      case ir::Form::GlobalSet: return "it assigns to a global variable";
      default: return fmt::format("'{}' has to be interpreted", stoppedAt_->op->name());
    }
  }

  Value read(Activation& activation, Register operand) {
    if (operand < 0) return activation.code.constants[~operand];
    activation.unread.erase(operand);
    if (&activation != &root_) return activation.registers[operand];
    if (const auto own = written_.find(operand); own != written_.end()) return own->second;
    return residual_.observe(fmt::format("r{}", operand), frame_.registers[operand],
                             [&] {
                               region_->inputs.push_back(operand);
                               return region_->function.body.addParameter(frame_.code.registers[operand]);
                             },
                             {});
  }

  Value& placeOf(Activation& activation, Register target) {
    return &activation == &root_ ? written_[target] : activation.registers[target];
  }

  void write(Activation& activation, Register target, Value value) {
    placeOf(activation, target) = std::move(value);
    if (const auto earlier = activation.unread.extract(target)) discarded_.push_back(earlier.mapped());
  }

  // Returns the function's result if the instruction is a `return` or a `yield`.
  std::optional<Value> step(Activation& activation) {
    const Instruction& instruction = activation.code.instructions[activation.next++];
    if (instruction.node) stoppedAt_ = instruction.node;
    if (instruction.node && !activation.code.function->isLibrary) residual_.builder.span = instruction.node->span;
    if (++instructions_ > kMostInstructions || region_->operators.size() > kMostTensorOperators)
      throw Stop{"it is too long to compile in one piece"};
    const std::size_t operatorsBefore = region_->operators.size();
    std::vector<Value> operands;
    for (const Register operand : activation.code.operandsOf(instruction)) {
      if (instruction.original != Opcode::Release) operands.push_back(read(activation, operand));
      if (instruction.original == Opcode::Release || instruction.original == Opcode::Take)
        write(activation, operand, {});
    }
    switch (instruction.original) {
      case Opcode::Release: break;
      case Opcode::Yield:
        if (&activation == &root_) throw Stop{};
        [[fallthrough]];
      case Opcode::Return: return operands.front();
      case Opcode::Branch:
        if (!branch(activation, operands.front())) activation.next = instruction.target;
        break;
      case Opcode::Repeat: repeat(activation); [[fallthrough]];
      case Opcode::Jump: activation.next = instruction.target; break;
      case Opcode::Cast:
        if (!instruction.node->result()->type.mayBe(exampleOf(operands.front()).tag())) throw Stop{};
        break;
      default:
        write(activation, instruction.result,
              evaluate(activation.code, instruction, operands, within(activation.place, activation.next)));
        if (!activation.code.function->isLibrary && region_->operators.size() > operatorsBefore)
          activation.unread[instruction.result] = placeOf(activation, instruction.result);
    }
    return std::nullopt;
  }

  // The first test after a back edge decides whether the loop goes on.
  bool branch(Activation& activation, const Value& test) {
    const bool endsLoop = std::exchange(activation.hasJustRepeated, false);
    if (const Unknown* unknown = Unknown::in(test)) {
      if (endsLoop) throw Stop{"the length of this loop varies, so its body is compiled by itself"};
      residual_.pin(unknown->value, unknown->example);
    }
    return exampleOf(test).asBool();
  }

  void repeat(Activation& activation) const {
    activation.hasJustRepeated = true;
    if (std::exchange(activation.tensorsAtLastTrip, tensors_.tensorsMade()) != tensors_.tensorsMade() &&
        ++activation.trips > kMostUnrolledTrips)
      throw Stop{"this loop is too long to unroll, so its body is compiled by itself"};
  }

  Value evaluate(Code& code, const Instruction& instruction, std::vector<Value>& operands, Place place) {
    if (instruction.isPrimitive()) return primitive(*instruction.node->op, operands, place);
    switch (instruction.original) {
      case Opcode::Copy:
      case Opcode::Take: return operands.front();
      case Opcode::IsA: return Value::ofBool(instruction.node->tested.mayBe(exampleOf(operands.front()).tag()));
      case Opcode::Call:
      case Opcode::Dynamic: return call(code, instruction, operands, place);
      case Opcode::Resume: return resume(operands.front());
      case Opcode::GlobalGet: {
        const Value& slot = instruction.node->attribute;
        return residual_.observe(fmt::format("g{}", slot.asInt()), Value(machine_.global(slot.asInt())),
                                 [&] {
                                   ir::Node& get = residual_.builder.add(ir::Form::GlobalGet);
                                   get.attribute = slot;
                                   return get.addResult(ir::Type::any() | Tag::Unbound);
                                 },
                                 {});
      }
      default: throw Stop{};
    }
  }

  rt::DispatchKey guardedKey(const Value& operand) {
    if (const Unknown* unknown = Unknown::in(operand)) {
      const Value& example = unknown->example;
      if (example.is(Tag::Instance) || example.is(Tag::Tuple))
        guardedKey(residual_.project(ir::op("value.type_of"), {&operand, 1}));
      if (example.is(Tag::Class))
        residual_.pin(residual_.builder.primitive("type.id", {unknown->value}),
                      Value::ofInt(example.as<rt::Class>().id));
      if (example.is(Tag::Function))
        residual_.pin(residual_.builder.primitive("function.id", {unknown->value}),
                      Value::ofInt(example.as<rt::Function>().id));
    }
    return rt::dispatchKey(exampleOf(operand));
  }

  Value call(Code& caller, const Instruction& instruction, std::vector<Value>& operands, Place place) {
    std::vector<rt::DispatchKey> keys;
    for (const Value& operand : instruction.original == Opcode::Dynamic ? operands : std::span<Value>())
      keys.push_back(guardedKey(operand));
    Activation callee{machine_.calleeOf(caller, instruction, keys), 0, place};
    std::ranges::move(operands, callee.registers.begin());
    return callee.code.function->isGenerator ? suspend(std::move(callee)) : runToReturn(callee);
  }

  static Value execute(const ir::OpDef& op, std::span<const Value> operands) {
    Value result;
    if (!op.run(operands, result)) throw Stop{};
    return result;
  }

  Value primitive(const ir::OpDef& op, std::vector<Value>& operands, Place place) {
    if (&op == &ir::op("value.keep")) return Value::none();  // A region releases nothing before its end.
    if (op.has(ir::kRandom)) throw Stop{"it draws random numbers"};
    if (op.has(ir::kWorld)) throw Stop{};
    if (TensorTracer::handles(op)) return tensors_.apply(op, operands, place);
    if (&op == &ir::op("tape.derive")) return derive(op, operands);
    if (&op == &ir::op("value.same")) return compareIdentities(op, operands);
    const ir::Signature& signature = ir::signatureOf(op);
    const bool makesObject = op.has(ir::kWrites | ir::kAllocates) || signature.result.tag == Tag::Tuple;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (!Unknown::in(operands[index]) || signature.operand(index).isOpaque()) continue;
      if (!makesObject) return residual_.project(op, operands);
      if (index == 0 && op.has(ir::kWrites)) throw Stop{"it changes an object from outside"};
      if (!exampleOf(operands[index]).is(Tag::List)) throw Stop{"it makes an object from a value that varies"};
      operands[index] = residual_.unfoldList(operands[index]);
    }
    Value result;
    if (op.run(operands, result)) return result;
    // It may have failed on the sizes that vary in a shape.
    if (op.has(ir::kWrites | ir::kAllocates) || !holds(rt::Tuple::make(operands), Unknown::in)) throw Stop{};
    rt::takePending();
    return residual_.project(op, operands);
  }

  Value derive(const ir::OpDef& op, std::span<const Value> operands) {
    if (!rt::mode.records()) return Value::none();
    if (Unknown::in(operands[0]) || residual_.isFromOutside(operands[1])) throw Stop{"it changes a tensor's history"};
    return execute(op, operands);
  }

  // Two values from outside may be one object this time and two the next.
  Value compareIdentities(const ir::OpDef& op, std::span<const Value> operands) {
    const bool tagsDiffer = exampleOf(operands[0]).tag() != exampleOf(operands[1]).tag();
    if (tagsDiffer || operands[0].isSame(operands[1])) return Value::ofBool(!tagsDiffer);
    if (Unknown::in(operands[0]) || Unknown::in(operands[1])) return residual_.project(op, operands);
    if (residual_.isFromOutside(operands[0]) || residual_.isFromOutside(operands[1])) {
      const bool bothOutside = residual_.isFromOutside(operands[0]) && residual_.isFromOutside(operands[1]);
      if (bothOutside || !operands[0].is(Tag::Tensor)) throw Stop{};
    }
    return Value::ofBool(false);
  }

  interpreter::Machine& machine_;
  const Frame& frame_;
  std::unique_ptr<Region> region_ = std::make_unique<Region>();
  Residual residual_;
  TensorTracer tensors_;
  Activation root_;
  std::map<Register, Value> written_;  // In place of its registers, of which a region may touch very few.
  std::vector<Value> discarded_;
  std::map<const rt::Object*, Suspended> generators_;
  const ir::Node* stoppedAt_ = nullptr;
  int instructions_ = 0;
  int depth_ = 0;
};

}  // namespace

// A run with no history finds which one applies. The next finds where the region should end. That may have gone
// further, and changed its own objects on the way, so the last run stops just there.
Specialisation specialise(interpreter::Machine& machine, const Frame& frame, Histories& histories) {
  NoScripts noScripts;
  const rt::HostScope host(noScripts);
  const rt::AbstractScope abstract(rt::AbstractScope::Printing::Raises);
  Specialisation outcome;
  History blank;
  Specialiser scout(machine, frame, blank);
  std::size_t length = scout.run(SIZE_MAX, outcome);
  const auto [entry, isNew] = histories.try_emplace(scout.context(), std::move(blank));
  History& history = entry->second;
  if (!isNew) length = Specialiser(machine, frame, history).run(SIZE_MAX, outcome = {});
  Specialiser specialiser(machine, frame, history);
  try {
    if (Specialisation again; length > 0 && specialiser.run(length, again) == length)
      outcome.region = std::move(specialiser).finish();
  } catch (const Stop& stop) {
    outcome.obstacle.what = stop.why;
  } catch (const rt::Error&) {
    outcome.obstacle.what = "its results are nested too deeply";
  }
  ++history.attempts;
  return outcome;
}

}  // namespace taper::jit
