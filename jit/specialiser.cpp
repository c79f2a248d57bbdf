#include "jit/specialiser.h"

#include "ir/signature.h"
#include "ir/tensor_rule.h"
#include "jit/passes/passes.h"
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

constexpr int kMostInstructions = 200'000;
constexpr int kMostTensorOperators = 400;
constexpr int kDeepestCall = 64;

// A special method is script code that a kernel would run for real, so here it is refused.
struct NoScripts final : rt::Host {
  Value callSpecial(rt::SpecialMethod /*method*/, std::span<const Value> /*arguments*/) override { refuse(); }
  Value perform(std::string_view /*verb*/, std::string_view /*name*/, std::span<const Value> /*operands*/) override {
    refuse();
  }
  [[noreturn]] static void refuse() {
    rt::raise(rt::ErrorKind::SystemError, "scripts do not run during specialisation");
  }
};

class Specialiser {
 public:
  Specialiser(interpreter::Machine& machine, const Frame& frame, History& history)
      : machine_(machine),
        frame_(frame),
        residual_(region_->function, history),
        root_{frame.code, frame.start},
        isWritten_(frame.code.registers.size()) {
    region_->function.name = frame.code.function->name + ".region";
    region_->function.isLibrary = true;
    region_->function.result = ir::Type::any() | Tag::Unbound;
    residual_.pin(residual_.builder.primitive("mode.key", {}), execute(ir::op("mode.key"), {}));
  }

  // Runs the frame's own instructions, up to `limit` of them. Returns how many it took to reach the last tensor.
  std::size_t run(std::size_t limit, Specialisation& outcome) {
    std::vector<Address>& passed = outcome.passed;
    std::size_t useful = 0;
    try {
      while (passed.size() < limit) {
        const Address address = root_.next;
        const Instruction& instruction = frame_.code.instructions[address];
        if (instruction.original == Opcode::Repeat || instruction.original == Opcode::Return) break;
        const int tensorsBefore = tensors_;
        step(root_);
        passed.push_back(address);
        if (tensors_ != tensorsBefore && region_->tensorOperators > 0) useful = passed.size();
      }
      outcome.obstacle = "it computes no tensor";
    } catch (const Stop&) {
      outcome.obstacle = describeObstacle();
    }
    return useful;
  }

  std::unique_ptr<Region> finish() && {
    std::vector<Value> outputs;
    for (Register each = 0; each < std::ssize(isWritten_); ++each) {
      if (!isWritten_[each]) continue;
      const bool isLive = std::ranges::binary_search(frame_.live[root_.next], each);
      if (isLive) outputs.push_back(root_.registers[each]);
      if (isLive || std::ranges::binary_search(frame_.live[frame_.start], each))
        (isLive ? region_->outputs : region_->released).push_back(each);
    }
    residual_.builder.add(ir::Form::Return, residual_.finish(outputs));
    region_->resume = root_.next;
    return std::move(region_);
  }

 private:
  struct Activation {
    Code& code;
    Address next;
    std::vector<Value> registers = std::vector<Value>(code.registers.size());
  };

  std::string describeObstacle() const {
    const rt::Error error = rt::takePending();
    const std::string what = error.argument.is(Tag::Str)             ? std::string(rt::textOf(error.argument))
                             : stoppedAt_->form() == ir::Form::Raise ? "it raises an exception"
                             : stoppedAt_->form() == ir::Form::Cast
                                 ? "it reads a global variable, which has no value unless the program runs"
                                 : fmt::format("a region ends at '{}'", stoppedAt_->op->name());
    const lang::Span place = residual_.builder.span;  // The latest in the user's own code.
    return place.file ? fmt::format("{} ({}:{})", what, place.file->path(), place.file->position(place.begin).line)
                      : what;
  }

  Value read(Activation& activation, Register operand) {
    if (operand < 0) return activation.code.constants[~operand];
    if (&activation != &root_ || isWritten_[operand]) return activation.registers[operand];
    return residual_.observe(fmt::format("r{}", operand), frame_.registers[operand], [&] {
      region_->inputs.push_back(operand);
      return region_->function.body.addParameter(frame_.code.registers[operand]);
    });
  }

  void write(Activation& activation, Register target, Value value) {
    activation.registers[target] = std::move(value);
    if (&activation == &root_) isWritten_[target] = true;
  }

  // Returns the function's result if the instruction is its `return`.
  std::optional<Value> step(Activation& activation) {
    const Instruction& instruction = activation.code.instructions[activation.next++];
    if (instruction.node) stoppedAt_ = instruction.node;
    if (instruction.node && !activation.code.function->isLibrary) residual_.builder.span = instruction.node->span;
    if (++instructions_ > kMostInstructions || region_->tensorOperators > kMostTensorOperators) throw Stop{};
    std::vector<Value> operands;
    for (const Register operand : activation.code.operandsOf(instruction)) {
      if (instruction.original != Opcode::Release) operands.push_back(read(activation, operand));
      if (instruction.original == Opcode::Release || instruction.original == Opcode::Take)
        write(activation, operand, {});
    }
    switch (instruction.original) {
      case Opcode::Release: break;
      case Opcode::Return: return operands.front();
      case Opcode::Branch:
        if (const Unknown* test = Unknown::in(operands.front())) residual_.pin(test->value, test->example);
        if (exampleOf(operands.front()).asBool()) break;
        [[fallthrough]];
      case Opcode::Jump:
      case Opcode::Repeat: activation.next = instruction.target; break;
      case Opcode::Cast:
        if (!instruction.node->result()->type.mayBe(exampleOf(operands.front()).tag())) throw Stop{};
        break;
      default: write(activation, instruction.result, evaluate(activation.code, instruction, operands));
    }
    return std::nullopt;
  }

  Value evaluate(Code& code, const Instruction& instruction, std::vector<Value>& operands) {
    if (instruction.isPrimitive()) return primitive(*instruction.node->op, operands);
    switch (instruction.original) {
      case Opcode::Copy:
      case Opcode::Take: return operands.front();
      case Opcode::IsA: return Value::ofBool(instruction.node->tested.mayBe(exampleOf(operands.front()).tag()));
      case Opcode::Call:
      case Opcode::Dynamic: return call(code, instruction, operands);
      case Opcode::GlobalGet: {
        const Value& slot = instruction.node->attribute;
        return residual_.observe(fmt::format("g{}", slot.asInt()), Value(machine_.global(slot.asInt())), [&] {
          ir::Node& get = residual_.builder.add(ir::Form::GlobalGet);
          get.attribute = slot;
          return get.addResult(ir::Type::any() | Tag::Unbound);
        });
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

  Value call(Code& caller, const Instruction& instruction, std::vector<Value>& operands) {
    std::vector<rt::DispatchKey> keys;
    for (const Value& operand : instruction.original == Opcode::Dynamic ? operands : std::span<Value>())
      keys.push_back(guardedKey(operand));
    Activation callee{machine_.calleeOf(caller, instruction, keys), 0};
    if (callee.code.function->isGenerator || ++depth_ > kDeepestCall) throw Stop{};
    std::ranges::move(operands, callee.registers.begin());
    std::optional<Value> result;
    while (!result) result = step(callee);
    --depth_;
    return *result;
  }

  static Value execute(const ir::OpDef& op, std::span<const Value> operands) {
    Value result;
    if (!op.run(operands, result)) throw Stop{};
    return result;
  }

  Value primitive(const ir::OpDef& op, std::vector<Value>& operands) {
    if (&op == &ir::op("value.keep")) return Value::none();  // A region releases nothing before its end.
    if (op.has(ir::kRandom | ir::kWorld)) throw Stop{};
    if (op.name().starts_with("tensor.")) return tensorPrimitive(op, operands);
    if (&op == &ir::op("value.same")) return compareIdentities(op, operands);
    const ir::Signature& signature = ir::signatureOf(op);
    const bool makesObject = op.has(ir::kWrites | ir::kAllocates) || signature.result.tag == Tag::Tuple;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (!Unknown::in(operands[index]) || signature.operand(index).isOpaque()) continue;
      if (!makesObject) return residual_.project(op, operands);
      if (!exampleOf(operands[index]).is(Tag::List) || (index == 0 && op.has(ir::kWrites))) throw Stop{};
      operands[index] = residual_.unfoldList(operands[index]);
    }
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

  // The kernel itself, run on abstract tensors, checks the operands and gives the result's layout.
  Value tensorPrimitive(const ir::OpDef& op, std::vector<Value>& operands) {
    using Rule = ir::TensorRule::Kind;
    const ir::TensorRule* rule = op.tensorRule;
    if (rule && rule->kind == Rule::Concatenate && operands.size() == 2 && operands[1].is(Tag::Tuple)) {
      const std::vector<Value> parts = rt::itemsOf(operands[1]);
      operands.pop_back();
      operands.insert(operands.end(), parts.begin(), parts.end());
    }
    // A number that varies may be an element's value, but not a size or an index.
    std::vector<Value> examples;
    for (Value& operand : operands) {
      // Sizes are constants of the kernel, whatever their tuple's class.
      if (operand.is(Tag::Tuple)) operand = rt::Tuple::make(operand.as<rt::Tuple>().items());
      const bool isElement = ir::signatureOf(op).operand(examples.size()).bound(true).mayBe(Tag::Tensor) &&
                             exampleOf(operand).isNumber() && (rule || op.has(ir::kWrites));
      if (Unknown::in(operand) && !isElement) throw Stop{};
      examples.push_back(exampleOf(operand));
    }
    if (op.has(ir::kWrites) && &op != &ir::op("tensor.assign")) throw Stop{};
    Value result = execute(op, examples);
    if (result.is(Tag::Tuple) && op.computesTensors) throw Stop{};
    if (!result.is(Tag::Tensor) && !op.has(ir::kWrites)) return result;
    ++tensors_;
    if (op.has(ir::kViews)) return result;
    ++region_->tensorOperators;
    if (result.is(Tag::Tensor)) return residual_.compute(op, operands, result.as<rt::Tensor>().layout);
    residual_.overwrite(operands[0].as<rt::Tensor>(), operands[1]);
    return result;
  }

  interpreter::Machine& machine_;
  const Frame& frame_;
  std::unique_ptr<Region> region_ = std::make_unique<Region>();
  Residual residual_;
  Activation root_;
  std::vector<bool> isWritten_;
  const ir::Node* stoppedAt_ = nullptr;
  int instructions_ = 0;
  int tensors_ = 0;
  int depth_ = 0;
};

}  // namespace

// The first run finds where the region should end. It may have gone further, and changed its own objects on the way,
// so a second run stops just there.
Specialisation specialise(interpreter::Machine& machine, const Frame& frame, History& history) {
  NoScripts noScripts;
  const rt::HostScope host(noScripts);
  const rt::AbstractScope abstract(rt::AbstractScope::Printing::Raises);
  Specialisation outcome;
  const std::size_t length = Specialiser(machine, frame, history).run(SIZE_MAX, outcome);
  if (length == 0) return outcome;
  Specialiser specialiser(machine, frame, history);
  try {
    if (Specialisation again; specialiser.run(length, again) == length)
      outcome.region = std::move(specialiser).finish();
  } catch (const Stop&) {
    rt::takePending();
  } catch (const rt::Error&) {
    outcome.obstacle = "its results are nested too deeply";
  }
  return outcome;
}

void optimise(Region& region, bool verify) {
  // Dead code goes first, so that it does not count towards the size of a group.
  runPasses(region.function, std::to_array<std::string_view>({"merge-common", "remove-dead-code", "form-groups"}),
            verify);
}

}  // namespace taper::jit
