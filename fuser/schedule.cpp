#include "fuser/schedule.h"

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace taper::fuser {
namespace {

using ir::ScalarId;
using ir::ScalarOp;
using Kind = Statement::Kind;

// Costs are in vector instructions. Keeping a value takes a store and a load.
constexpr int kCostWorthKeeping = 3;
constexpr int kCostWorthLargeTemporary = 16;
constexpr int kSlowCost = 4;
constexpr std::int64_t kLeastReuse = 8;
constexpr std::int64_t kSmallTemporary = 1 << 15;
constexpr std::int64_t kFewItemsOnGpu = 1 << 12;
constexpr std::int64_t kMostRowBytes = 1 << 18;

// What the nests of one stage share.
struct Analysis {
  VariableSet variablesOf(ScalarId id) {
    if (const auto known = variables.find(id); known != variables.end()) return known->second;
    const ir::Scalar& scalar = expressions->scalars[id];
    VariableSet set = 0;
    if (scalar.op == ScalarOp::Load || scalar.op == ScalarOp::Index) {
      for (const auto& term : expressions->accesses[scalar.payload].address.terms)
        set |= expressions->extents[term.first] > 1 ? setOf(term.first) : 0;
    }
    for (const ScalarId operand : scalar.operands) set |= operand == ir::kNoScalar ? 0 : variablesOf(operand);
    if (scalar.op == ScalarOp::Reduce) {
      for (const Variable bound : expressions->reductions[scalar.payload].variables) set &= ~setOf(bound);
    }
    return variables[id] = set;
  }

  // Where a scalar can be fetched from, if anywhere.
  const Access* accessOf(ScalarId id) const {
    if (const auto found = hoisted.find(id); found != hoisted.end()) return &found->second;
    return expressions->scalars[id].op == ScalarOp::Load ? &expressions->accesses[expressions->scalars[id].payload]
                                                         : nullptr;
  }

  // Visits what computing `roots` takes inside the loop over `variable`, down to where `visit` returns false.
  void walk(std::span<const ScalarId> roots, Variable variable, const std::function<bool(ScalarId)>& visit) {
    std::unordered_set<ScalarId> seen;
    for (std::vector pending(roots.begin(), roots.end()); !pending.empty();) {
      const ScalarId id = pending.back();
      pending.pop_back();
      if (id == ir::kNoScalar || (variablesOf(id) & setOf(variable)) == 0 || !seen.insert(id).second || !visit(id) ||
          accessOf(id))
        continue;
      std::ranges::copy(expressions->scalars[id].operands, std::back_inserter(pending));
    }
  }

  std::shared_ptr<Expressions> expressions;
  std::unordered_map<ScalarId, VariableSet> variables;
  std::unordered_map<ScalarId, Access> hoisted;
};

class NestBuilder {
 public:
  NestBuilder(Kernel& kernel, const Target& target, Analysis& analysis, ScalarId own = ir::kNoScalar)
      : kernel_(kernel), target_(target), analysis_(analysis), expressions_(*analysis.expressions), own_(own) {}

  void build(std::vector<Assignment> assignments) {
    std::ranges::stable_sort(assignments, {}, &Assignment::variables);
    for (const Assignment& assignment : assignments) {
      std::int64_t count = 1;
      for (const Variable variable : assignment.variables) count *= expressions_.extents[variable];
      isLarge_ = isLarge_ || count > kSmallTemporary || kernel_.symbols.areIn(count);
    }
    scopes_.push_back({&top_});
    place(assignments, 0);
    kernel_.nests.push_back({analysis_.expressions, std::move(top_.body)});
  }

 private:
  // What an inner loop that has ended computed, and the row buffer that holds it if one has been asked for.
  struct Earlier {
    Loop* loop;
    std::optional<Access> row;
  };

  struct Scope {
    Loop* loop;
    std::unordered_set<ScalarId> available;
    std::unordered_map<ScalarId, Earlier> earlier;
  };

  Statements& body() { return scopes_.back().loop->body; }

  bool isInVectorLoop() const {
    return std::ranges::any_of(scopes_, [](const Scope& scope) { return scope.loop->width > 1; });
  }

  // The assignments agree on their first `depth` variables, and are sorted by the rest.
  void place(std::span<const Assignment> assignments, std::size_t depth) {
    for (; !assignments.empty() && assignments.front().variables.size() == depth;
         assignments = assignments.subspan(1)) {
      ensure(assignments.front().value);
      body().push_back({Kind::Store, assignments.front().value, assignments.front().target});
    }
    while (!assignments.empty()) {
      const Variable variable = assignments.front().variables[depth];
      const auto sharing = assignments.first(
          std::ranges::count(assignments, variable, [&](const Assignment& each) { return each.variables[depth]; }));
      std::vector<ScalarId> values;
      for (const Assignment& assignment : sharing) values.push_back(assignment.value);
      const bool isInnermost = sharing.back().variables.size() == depth + 1;
      if (isInnermost) ensureReductions(values);
      inLoop(variable, isInnermost ? widthFor(variable, values) : 1, [&] { place(sharing, depth + 1); });
      assignments = assignments.subspan(sharing.size());
    }
  }

  void inLoop(Variable variable, int width, const std::function<void()>& fill) {
    auto loop = std::make_unique<Loop>(Loop{variable, expressions_.extents[variable], width});
    scopes_.push_back({loop.get()});
    fill();
    const Scope finished = std::move(scopes_.back());
    scopes_.pop_back();
    for (const ScalarId id : finished.available) scopes_.back().earlier.try_emplace(id, Earlier{loop.get()});
    body().push_back({.kind = Kind::Loop, .loop = std::move(loop)});
  }

  // 1 if a reduction inside the loop runs along memory and so should have the vectors instead. Otherwise several
  // registers' worth, to hide latency, and fewer as the body needs more registers.
  int widthFor(Variable variable, std::span<const ScalarId> values) {
    if (target_.isGpu || isInVectorLoop()) return 1;
    int size = 0;
    int votes = 0;
    analysis_.walk(values, variable, [&](ScalarId id) {
      const ir::Scalar& scalar = expressions_.scalars[id];
      ++size;
      if (scalar.op != ScalarOp::Reduce || analysis_.accessOf(id) || isRepeated(id, setOf(variable))) return true;
      const Variable inner = expressions_.reductions[scalar.payload].variables.back();
      analysis_.walk({scalar.operands.data(), 1}, inner, [&](ScalarId part) {
        if (const Access* access = analysis_.accessOf(part)) {
          votes +=
              (access->address.coefficient(variable) <= 1 ? 1 : 0) - (access->address.coefficient(inner) <= 1 ? 1 : 0);
        }
        return true;
      });
      if (expressions_.extents[inner] > expressions_.extents[variable] &&
          expressions_.extents[variable] < target_.lanes / 2)
        --votes;
      return true;
    });
    const int registers = size <= 16 && !kernel_.symbols.areIn(expressions_.extents[variable]) ? 4
                          : size <= 400                                                        ? 2
                                                                                               : 1;
    return votes < 0
               ? 1
               : static_cast<int>(std::min<std::uint64_t>(std::bit_ceil<std::uint64_t>(expressions_.extents[variable]),
                                                          std::uint64_t{1} * registers * target_.lanes));
  }

  // How many times the open loops, and those in `further`, would compute each value of a scalar.
  std::int64_t repetitions(ScalarId id, VariableSet further = 0) {
    const VariableSet needed = analysis_.variablesOf(id);
    std::int64_t total = 1;
    std::int64_t outside = 1;
    for (const Scope& scope : std::span(scopes_).subspan(1)) {
      if ((needed & setOf(scope.loop->variable)) == 0) outside *= scope.loop->extent;
      if ((needed & setOf(scope.loop->variable)) != 0) total = outside;
    }
    return (needed & further) != 0 ? outside : total;
  }

  std::int64_t lengthOf(ScalarId reduction) const {
    std::int64_t length = 1;
    for (const Variable variable : expressions_.reductions[expressions_.scalars[reduction].payload].variables)
      length *= expressions_.extents[variable];
    return length;
  }

  bool isRepeated(ScalarId id, VariableSet further = 0) { return repetitions(id, further) > 1; }

  bool costsAtLeast(ScalarId root, int limit) {
    const Variable variable = scopes_.back().loop->variable;
    const Scope& outer = scopes_[scopes_.size() - 2];
    int cost = 0;
    analysis_.walk({&root, 1}, variable, [&](ScalarId id) {
      const ScalarOp op = expressions_.scalars[id].op;
      const Access* access = analysis_.accessOf(id);
      const bool isSlow =
          access ? access->address.coefficient(variable) > 1 : op == ScalarOp::Divide || op == ScalarOp::Sqrt;
      cost += !access && (op == ScalarOp::Call || op == ScalarOp::Reduce) ? limit : isSlow ? kSlowCost : 1;
      const auto earlier = outer.earlier.find(id);
      return cost < limit && (earlier == outer.earlier.end() || !earlier->second.row);
    });
    return cost >= limit;
  }

  Access addBuffer(Buffer::Role role, ScalarId id, std::span<const Variable> variables) {
    Access access{static_cast<int>(kernel_.buffers.size())};
    std::int64_t count = 1;
    for (auto variable = variables.rbegin(); variable != variables.rend(); count *= expressions_.extents[*variable++]) {
      access.address.add(Affine::of(*variable), count);
    }
    kernel_.buffers.push_back({role, expressions_.scalars[id].type, count});
    return access;
  }

  std::optional<Access> keepInRow(ScalarId id) {
    if (scopes_.size() < 2 || !target_.keepsRows) return std::nullopt;
    const Loop& loop = *scopes_.back().loop;
    auto& earlier = scopes_[scopes_.size() - 2].earlier;
    const auto found = earlier.find(id);
    if (found == earlier.end() || found->second.loop->variable != loop.variable) return std::nullopt;
    // A row holds one value per iteration, so nothing outside the loop may be a vector.
    const bool hasOuterVectors =
        std::any_of(scopes_.begin(), scopes_.end() - 1, [](const Scope& scope) { return scope.loop->width > 1; });
    const std::int64_t bytes = loop.extent * rt::sizeOf(expressions_.scalars[id].type);
    if (!found->second.row && !hasOuterVectors && !kernel_.symbols.areIn(loop.extent) &&
        rowBytes_ + bytes <= kMostRowBytes && costsAtLeast(id, kCostWorthKeeping)) {
      rowBytes_ += bytes;
      const Access row = addBuffer(Buffer::Role::Row, id, {&loop.variable, 1});
      found->second.loop->body.push_back({Kind::Store, id, row});
      found->second.row = row;
    }
    return found->second.row;
  }

  std::optional<Access> keepInTemporary(ScalarId id) {
    // On a GPU, a launch costs more than any arithmetic that it would save. But one block would have to do all of a
    // nest that starts with a reduction.
    const bool isOutermost = scopes_.size() < 2;
    if (target_.isGpu && expressions_.scalars[id].op != ScalarOp::Reduce) return std::nullopt;
    if (id == own_ || (isOutermost && !(target_.isGpu && isLarge_))) return std::nullopt;
    std::vector<Variable> variables;
    std::int64_t count = 1;
    for (const Scope& scope : std::span(scopes_).subspan(1)) {
      if ((analysis_.variablesOf(id) & setOf(scope.loop->variable)) == 0) continue;
      variables.push_back(scope.loop->variable);
      count *= scope.loop->extent;
    }
    const ir::Scalar& scalar = expressions_.scalars[id];
    const bool isWorthIt =
        scalar.op == ScalarOp::Reduce
            ? isOutermost || isRepeated(id) ||
                  (isInSerialReduction_ && count * lengthOf(id) >= kShortestSharedReduction)
            : repetitions(id) >= kLeastReuse &&
                  costsAtLeast(id, count <= kSmallTemporary ? kCostWorthKeeping : kCostWorthLargeTemporary);
    if (!isWorthIt) return std::nullopt;
    // The shares go outermost, so that a GPU's adjacent threads have adjacent results.
    if (target_.isGpu && isInSerialReduction_ && !variables.empty())
      std::ranges::rotate(variables, variables.end() - 1);
    const Access temporary = addBuffer(Buffer::Role::Temporary, id, variables);
    NestBuilder(kernel_, target_, analysis_, id).build({{variables, temporary, id}});
    return analysis_.hoisted[id] = temporary;
  }

  // The passes that a loop depends on are placed before it is begun, so that it can reuse what they compute.
  void ensureReductions(std::span<const ScalarId> roots) {
    VariableSet open = 0;
    for (const Scope& scope : std::span(scopes_).subspan(1)) open |= setOf(scope.loop->variable);
    std::set<ScalarId, std::greater<>> pending(roots.begin(), roots.end());
    std::vector<ScalarId> reductions;
    while (!pending.empty() && *pending.begin() != ir::kNoScalar) {
      const ScalarId id = pending.extract(pending.begin()).value();
      const ir::Scalar& scalar = expressions_.scalars[id];
      if (analysis_.accessOf(id)) continue;
      if (scalar.op != ScalarOp::Reduce) {
        pending.insert(scalar.operands.begin(), scalar.operands.end());
      } else if ((analysis_.variablesOf(id) & ~open) == 0) {
        reductions.push_back(id);
      }
    }
    std::for_each(reductions.rbegin(), reductions.rend(), [&](ScalarId id) { ensure(id); });
  }

  // Makes a scalar available, in the outermost scope that has its variables.
  void ensure(ScalarId id) {
    if (id == ir::kNoScalar || expressions_.scalars[id].op == ScalarOp::Constant) return;
    const VariableSet needed = analysis_.variablesOf(id);
    std::size_t depth = scopes_.size();
    while (depth > 1 && (needed & setOf(scopes_[depth - 1].loop->variable)) == 0) --depth;
    if (scopes_[depth - 1].available.contains(id)) return;

    const auto inner = scopes_.begin() + static_cast<std::ptrdiff_t>(depth);
    std::vector<Scope> setAside(std::make_move_iterator(inner), std::make_move_iterator(scopes_.end()));
    scopes_.erase(inner, scopes_.end());
    define(id);
    scopes_.back().available.insert(id);
    std::ranges::move(setAside, std::back_inserter(scopes_));
  }

  void define(ScalarId id) {
    std::optional<Access> source =
        analysis_.hoisted.contains(id) ? std::optional(analysis_.hoisted.at(id)) : keepInTemporary(id);
    if (!source) source = keepInRow(id);
    if (const Access* access = source ? &*source : analysis_.accessOf(id))
      return body().push_back({Kind::Fetch, id, *access});
    const ir::Scalar& scalar = expressions_.scalars[id];
    if (scalar.op == ScalarOp::Reduce) return defineReduction(id);
    for (const ScalarId operand : scalar.operands) ensure(operand);
    body().push_back({Kind::Compute, id});
  }

  bool isSerialHere() const {
    std::int64_t items = 1;
    for (const Scope& scope : std::span(scopes_).subspan(1)) items *= scope.loop->extent;
    return scopes_.size() == 1 || (target_.isGpu && items <= kFewItemsOnGpu);
  }

  void defineReduction(ScalarId id) {
    const ir::Scalar& scalar = expressions_.scalars[id];
    const Reduction& reduction = expressions_.reductions[scalar.payload];
    Statement start{.kind = Kind::Start, .value = id, .dtype = scalar.type};
    const std::function<void(std::span<const Variable>)> fill = [&](std::span<const Variable> variables) {
      if (variables.empty()) {
        ensure(scalar.operands[0]);
        return body().push_back({Kind::Accumulate, id});
      }
      if (variables.size() == 1) {
        ensureReductions({scalar.operands.data(), 1});
        start.width = widthFor(variables.front(), {scalar.operands.data(), 1});
      }
      inLoop(variables.front(), variables.size() == 1 ? start.width : 1, [&] { fill(variables.subspan(1)); });
    };
    const bool outer = std::exchange(isInSerialReduction_, isInSerialReduction_ || isSerialHere());
    fill(reduction.variables);
    isInSerialReduction_ = outer;

    const bool rounds = std::isfinite(reduction.rule->identity) && scalar.type == rt::DType::Float32;
    if (rounds && (lengthOf(id) / start.width > kLongestNarrowSum || kernel_.symbols.areIn(lengthOf(id))))
      start.dtype = rt::DType::Float64;
    body().insert(body().end() - 1, std::move(start));
    body().push_back({Kind::Finish, id});
  }

  Kernel& kernel_;
  const Target& target_;
  Analysis& analysis_;
  const Expressions& expressions_;
  ScalarId own_;  // The scalar that this nest stores for later ones.
  Loop top_{};
  std::vector<Scope> scopes_;
  std::int64_t rowBytes_ = 0;
  bool isLarge_ = false;
  bool isInSerialReduction_ = false;  // No threads can share it, so long reductions inside it get a nest of their own.
};

}  // namespace

std::optional<Kernel> plan(const Outline& outline, const Target& target) {
  std::optional<Lowered> lowered = lower(outline);
  if (!lowered) return std::nullopt;
  Kernel kernel{std::move(lowered->buffers), {}, outline.symbols};
  for (Stage& stage : lowered->stages) {
    Analysis analysis{stage.expressions};
    NestBuilder(kernel, target, analysis).build(std::move(stage.assignments));
  }
  if (kernel.buffers.size() + kernel.symbols.primes.size() > kMostSlots) return std::nullopt;
  if (!target.isGpu) tune(kernel);
  return kernel;
}

}  // namespace taper::fuser
