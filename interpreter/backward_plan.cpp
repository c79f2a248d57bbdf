#include "interpreter/backward_plan.h"

#include <ranges>
#include <unordered_map>

#include "runtime/error.h"

namespace taper::interpreter {
namespace {

using Argument = BackwardPlan::Argument;
using Call = BackwardPlan::Call;
using Kind = Argument::Kind;
using rt::Edge;
using rt::Record;
using rt::Tensor;
using rt::Value;

Argument integer(std::size_t number) { return {Kind::Int, static_cast<std::uint32_t>(number)}; }

Tensor& tensorIn(const Value& value) {
  if (!value.is(rt::Tag::Tensor)) rt::raise(rt::ErrorKind::TypeError, "expected a Tensor, not {}", rt::typeName(value));
  return value.as<Tensor>();
}

class Planner {
 public:
  Planner(BackwardPlan& plan, const BackwardRequest& request) : plan_(plan), request_(request) {}

  void run() {
    if (request_.outputs.size() != request_.seeds.size())
      rt::raise(rt::ErrorKind::ValueError, "each output needs one seed");
    std::vector<Edge> roots;
    for (const Value& output : request_.outputs) roots.push_back(rt::edgeOf(tensorIn(output)));
    collect(roots);
    markWanted();
    for (std::size_t index = 0; index < roots.size(); ++index) {
      if (!roots[index] || !stateOf(roots[index]).isNeeded) continue;
      Inflow& inflow = inflowOf(roots[index]);
      inflow.like = give(rt::operandFor(tensorIn(request_.outputs[index]), false, false).value);
      inflow.total = call({rule("added"), inflow.total, give(request_.seeds[index]), inflow.like});
    }
    for (Record* record : order_) visit(*record);
    call(std::move(gradients_));
    for (Record* record : request_.retains ? std::span<Record*>() : std::span(order_)) {
      for (Record::Operand& operand : record->operands) {
        if (operand.isSaved && states_[record].passesOn) operand.value.clear();
      }
    }
  }

 private:
  // The gradient of one result, so far.
  struct Inflow {
    Argument total;
    Argument like;  // A stand-in for the result, once anything flows in.
    Call pieces;
    bool isWanted = false;
  };

  struct State {
    std::vector<Inflow> inflows;
    bool isNeeded = false;
    bool passesOn = false;
  };

  State& stateOf(const Edge& edge) { return states_.at(edge.record.get()); }
  Inflow& inflowOf(const Edge& edge) { return stateOf(edge).inflows[edge.output]; }

  void collect(std::span<const Edge> roots) {
    const auto reach = [&](const Edge& edge) {
      if (!edge) return;
      const auto [entry, isNew] = states_.try_emplace(edge.record.get());
      if (!isNew) return;
      entry->second.inflows.resize(std::max(edge.record->resultCount, 1U));
      order_.push_back(edge.record.get());
    };
    std::ranges::for_each(roots, reach);
    for (std::size_t next = 0; next < order_.size();) {
      for (const Record::Operand& operand : order_[next++]->operands) {
        if (operand.receives) reach(operand.edge);
      }
    }
    std::ranges::stable_sort(order_, std::greater(), &Record::sequence);
  }

  void markWanted() {
    for (const Value& input : request_.inputs) {
      const Edge edge = rt::edgeOf(tensorIn(input));
      if (states_.contains(edge.record.get())) inflowOf(edge).isWanted = true;
    }
    const bool wantsAll = request_.accumulates && request_.inputs.empty();
    for (const Record* each : std::views::reverse(order_)) {
      const Record& record = *each;
      State& state = states_[&record];
      for (std::uint32_t output = 0; wantsAll && output < state.inflows.size(); ++output) {
        const Record::Watch* watch = record.findWatch(output);
        state.inflows[output].isWanted = record.kind == Record::Kind::Leaf || (watch && watch->retains);
      }
      state.passesOn = std::ranges::any_of(record.operands, [&](const auto& operand) { return isNeeded(operand); });
      state.isNeeded = state.passesOn || std::ranges::any_of(state.inflows, &Inflow::isWanted);
      if (record.rule == "unrecorded" && !(state.isNeeded && !wantsAll))
        rt::raise(rt::ErrorKind::RuntimeError,
                  "a tensor requires a gradient, but how it was computed was not recorded: that "
                  "happened before any code that uses `backward` or `autograd` was loaded, or in another program");
    }
  }

  bool isNeeded(const Record::Operand& operand) { return operand.receives && stateOf(operand.edge).isNeeded; }

  Argument rule(std::string_view name) {
    const auto [entry, isNew] = rules_.try_emplace(name, plan_.rules.size());
    if (isNew) plan_.rules.push_back(name);
    return {Kind::Rule, entry->second};
  }

  Argument give(Value value) {
    if (value.is(rt::Tag::None)) return {};
    plan_.given.push_back(std::move(value));
    return {Kind::Given, static_cast<std::uint32_t>(plan_.given.size() - 1)};
  }

  // A tensor that several records have saved is given once, so that a kernel loads it once.
  Argument give(Record& record, const Record::Operand& operand) {
    Value value = rt::unpack(record, operand, request_.records);
    if (!operand.isSaved) return give(std::move(value));
    const auto& tensor = value.as<Tensor>();
    const auto edgeIn = [](const Tensor& each) { return each.variable ? each.variable->edge : Edge(); };
    for (auto [each, end] = saved_.equal_range(tensor.storage.identity()); each != end; ++each) {
      const auto& other = plan_.given[each->second.index].as<Tensor>();
      if (other.offset == tensor.offset && other.layout == tensor.layout && edgeIn(other) == edgeIn(tensor))
        return each->second;
    }
    const void* const identity = tensor.storage.identity();
    const Argument argument = give(std::move(value));
    if (saved_.count(identity) < kMostCompared) saved_.emplace(identity, argument);
    return argument;
  }

  Argument call(Call arguments) {
    plan_.calls.push_back(std::move(arguments));
    return {Kind::Result, static_cast<std::uint32_t>(plan_.calls.size() - 1)};
  }

  Argument tuple(Call items) {
    items.insert(items.begin(), Argument());
    return call(std::move(items));
  }

  Argument settle(Record& record, std::uint32_t output, Inflow& inflow) {
    if (inflow.like.kind == Kind::None) return {};
    if (!inflow.pieces.empty())
      inflow.total = call({rule("joined"), inflow.total, tuple(std::move(inflow.pieces)), inflow.like});
    if (const Record::Watch* watch = record.findWatch(output); watch && watch->hooks.isBound())
      inflow.total = call({rule("hooked"), inflow.total, give(watch->hooks)});
    if (inflow.isWanted) {
      plan_.targets.push_back({rt::Ref<Record>(record), output});
      gradients_.push_back(request_.accumulates ? call({rule("laid_out"), inflow.total, inflow.like}) : inflow.total);
    }
    return inflow.total;
  }

  void visit(Record& record) {
    State& state = states_[&record];
    if (!state.isNeeded) return;
    Call totals;
    for (std::uint32_t output = 0; output < state.inflows.size(); ++output)
      totals.push_back(settle(record, output, state.inflows[output]));
    if (!state.passesOn) return;
    Call values;
    for (const Record::Operand& operand : record.operands) values.push_back(give(record, operand));
    const Call results(values.begin(), values.begin() + record.resultCount);
    const Call operands(values.begin() + record.resultCount, values.end());
    const bool isSingle = record.resultCount == 1 && record.kind != Record::Kind::Function;
    Call common{isSingle ? totals.front() : tuple(totals), isSingle ? results.front() : tuple(results)};
    if (record.kind == Record::Kind::Function) {
      common = {call({rule("function"), common[0], common[1], tuple(operands)})};
    } else {
      common.insert(common.end(), operands.begin(), operands.end());
    }
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const Record::Operand& operand = record.operands[record.resultCount + index];
      if (isNeeded(operand)) passOn(record, inflowOf(operand.edge), operands[index], index, common);
    }
  }

  void passOn(const Record& record, Inflow& inflow, Argument operand, std::size_t index, const Call& common) {
    inflow.like = operand;
    const Argument own = rule(record.kind == Record::Kind::Function ? "picked" : record.rule);
    const bool isPiece = record.kind == Record::Kind::Piece;
    Call arguments = isPiece ? Call{own} : Call{rule("flow"), inflow.total, operand, own, integer(index)};
    arguments.insert(arguments.end(), common.begin(), common.end());
    (isPiece ? inflow.pieces.emplace_back() : inflow.total) = call(std::move(arguments));
  }

  static constexpr std::size_t kMostCompared = 8;

  BackwardPlan& plan_;
  const BackwardRequest& request_;
  std::vector<Record*> order_;  // Each before those that it has edges to.
  std::unordered_map<const Record*, State> states_;
  std::unordered_map<std::string_view, std::uint32_t> rules_;
  std::unordered_multimap<const void*, Argument> saved_;
  Call gradients_{Argument()};
};

}  // namespace

BackwardPlan::BackwardPlan(const BackwardRequest& request) { Planner(*this, request).run(); }

std::string BackwardPlan::signature() const {
  std::string text;
  for (const std::string_view rule : rules) text.append(rule).push_back(' ');
  const auto add = [&](std::uint32_t word) { text.append(reinterpret_cast<const char*>(&word), sizeof word); };
  for (const Call& call : calls) {
    add(call.size());
    for (const Argument argument : call) add(argument.index << 3U | static_cast<std::uint32_t>(argument.kind));
  }
  return text;
}

}  // namespace taper::interpreter
