#include "interpreter/backward.h"

#include "ir/builder.h"
#include "runtime/error.h"
#include "runtime/str.h"

namespace taper::interpreter {
namespace {

using Argument = BackwardPlan::Argument;
using Kind = Argument::Kind;
using rt::Value;

// Functions are never freed, and take long to compile. So each needs twice as many sightings as the last, up to a
// limit.
constexpr int kFewestSightings = 2;
constexpr std::size_t kMostDoublings = 10;
constexpr std::size_t kLongestFunction = 20'000;
constexpr std::size_t kMostBuiltCalls = 200'000;
constexpr std::size_t kMostRemembered = 4096;

class GradientMode {
 public:
  explicit GradientMode(bool tracks) : outer_(std::exchange(rt::mode.tracksGradients, tracks)) {}
  GradientMode(const GradientMode&) = delete;
  GradientMode& operator=(const GradientMode&) = delete;
  ~GradientMode() { rt::mode.tracksGradients = outer_; }

 private:
  bool outer_;
};

Value constantOf(Argument argument, std::span<const Value> rules) {
  return argument.kind == Kind::Rule  ? rules[argument.index]
         : argument.kind == Kind::Int ? Value::ofInt(argument.index)
                                      : Value::none();
}

void build(ir::Function& function, const BackwardPlan& plan, std::span<const Value> rules, const Value& operation) {
  function.isLibrary = function.isBackward = true;
  function.result = ir::Type::any();
  const ir::Builder builder{&function.body};
  ir::Value* const given = function.body.addParameter(rt::Tag::List);
  std::vector<ir::Value*> results;
  for (const BackwardPlan::Call& call : plan.calls) {
    std::vector<ir::Value*> operands;
    const bool makesTuple = call.front().kind == Kind::None;
    for (const Argument argument : std::span(call).subspan(makesTuple ? 1 : 0)) {
      operands.push_back(argument.kind == Kind::Result ? results[argument.index]
                         : argument.kind == Kind::Given
                             ? builder.primitive("list.get", {given, builder.constant(Value::ofInt(argument.index))})
                             : builder.constant(constantOf(argument, rules)));
    }
    if (makesTuple) {
      results.push_back(builder.primitive("tuple.new", std::move(operands)));
      continue;
    }
    ir::Node& node = builder.add(ir::Form::Dynamic, std::move(operands));
    node.attribute = operation;
    results.push_back(node.addResult(ir::Type::any()));
  }
  builder.add(ir::Form::Return, {results.back()});
}

}  // namespace

Value Backward::ruleNamed(const Value& rules, std::string_view name) {
  if (const auto known = rules_.find(name); known != rules_.end()) return known->second;
  const std::string spelling = "of_" + std::string(name);
  for (const std::string_view each : {std::string_view(spelling), name}) {
    if (machine_.linker().hasFunction("torch.autograd._rules", each))
      return rules_[std::string(name)] = machine_.perform("get", each, {&rules, 1});
  }
  rt::raise(rt::ErrorKind::NotImplementedError, "the derivative for '{}' is not implemented", name);
}

Value Backward::call(std::span<const Value> operands) {
  std::string keys;
  for (const Value& operand : operands) {
    const rt::DispatchKey key = rt::dispatchKey(operand);
    keys.append(1, static_cast<char>(key.tag)).append(reinterpret_cast<const char*>(&key.id), sizeof key.id);
  }
  Code*& code = resolved_[keys];
  if (!code) code = &machine_.resolve(operation_, operands);
  return machine_.callOrThrow(*code, operands);
}

// Each value goes after its last use, so saved tensors are freed as the pass goes on.
Value Backward::interpret(BackwardPlan& plan, std::span<const Value> rules) {
  std::vector<Value>& values = plan.given;
  const std::size_t firstResult = values.size();
  values.resize(firstResult + plan.calls.size());
  const auto placeOf = [&](Argument each) { return each.index + (each.kind == Kind::Result ? firstResult : 0); };
  std::vector<int> uses(values.size());
  for (const BackwardPlan::Call& each : plan.calls) {
    for (const Argument argument : each) {
      if (argument.kind >= Kind::Given) ++uses[placeOf(argument)];
    }
  }
  std::vector<Value> operands;
  for (std::size_t index = 0; index < plan.calls.size(); ++index, operands.clear()) {
    for (const Argument argument : plan.calls[index]) {
      operands.push_back(argument.kind >= Kind::Given ? values[placeOf(argument)] : constantOf(argument, rules));
      if (argument.kind >= Kind::Given && --uses[placeOf(argument)] == 0) values[placeOf(argument)].clear();
    }
    values[firstResult + index] =
        operands.front().is(rt::Tag::None) ? Value(rt::Tuple::make(std::span(operands).subspan(1))) : call(operands);
  }
  return std::move(values.back());
}

Code* Backward::codeFor(const BackwardPlan& plan, std::span<const Value> rules) {
  if (!machine_.hasTier() || plan.calls.size() > kLongestFunction) return nullptr;
  std::string signature = plan.signature();
  if (const auto known = functions_.find(signature); known != functions_.end()) return known->second;
  if (sightings_.size() >= kMostRemembered) sightings_.clear();
  const bool isDue = machine_.compilesAtOnce() || ++sightings_[std::hash<std::string>()(signature)] >=
                                                      kFewestSightings << std::min(functions_.size(), kMostDoublings);
  if (!isDue || builtCalls_ > kMostBuiltCalls) return nullptr;
  builtCalls_ += plan.calls.size();
  ir::Function& function = machine_.linker().module().addFunction("backward");
  build(function, plan, rules, operation_);
  return functions_[std::move(signature)] = &machine_.codeOf(function);
}

// A gradient that nothing else can reach need not be copied.
void Backward::accumulate(const Value& rules, const rt::Edge& target, Value gradient) {
  if (!gradient.is(rt::Tag::Tensor)) return;
  const bool isShared = gradient.object()->references > 1 || gradient.as<rt::Tensor>().storage.hasOtherUsers();
  const Value old = target.record->watch(target.output).gradient;
  if (isShared || !old.is(rt::Tag::None)) gradient = call(std::array{ruleNamed(rules, "accumulated"), old, gradient});
  target.record->watch(target.output).gradient = std::move(gradient);
}

Value Backward::run(const Value& rules, const BackwardRequest& request) {
  if (!operation_.isBound()) operation_ = rt::Tuple::of({rt::Str::make("call"), rt::Str::make("")});
  BackwardPlan plan(request);
  std::vector<Value> functions;
  for (const std::string_view name : plan.rules) functions.push_back(ruleNamed(rules, name));
  const GradientMode mode(request.records);
  Value outcome;
  if (Code* code = codeFor(plan, functions)) {
    const Value given = rt::List::make(std::exchange(plan.given, {}));
    outcome = machine_.callOrThrow(*code, {&given, 1});
  } else {
    outcome = interpret(plan, functions);
  }
  std::vector<Value> gradients = rt::itemsOf(outcome);
  outcome.clear();
  std::vector<Value> results;
  if (request.accumulates) {
    for (std::size_t index = 0; index < gradients.size(); ++index)
      accumulate(rules, plan.targets[index], std::move(gradients[index]));
    return rt::Tuple::make(results);
  }
  std::map<std::pair<const rt::Record*, std::uint32_t>, std::size_t> indices;
  for (const rt::Edge& target : plan.targets) indices.try_emplace({target.record.get(), target.output}, indices.size());
  for (const Value& input : request.inputs) {
    const rt::Edge edge = rt::edgeOf(input.as<rt::Tensor>());
    const auto found = indices.find({edge.record.get(), edge.output});
    results.push_back(found == indices.end() ? Value::none() : gradients[found->second]);
  }
  return rt::Tuple::make(results);
}

}  // namespace taper::interpreter
