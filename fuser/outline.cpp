#include "fuser/outline.h"

#include "fuser/fuser.h"
#include "ir/builder.h"
#include "ir/tensor_rule.h"
#include "runtime/error.h"
#include "runtime/tensor/views.h"

namespace taper::fuser {
namespace {

using Int = std::int64_t;

// The schedule then treats a size that varies as a long one.
constexpr Int kSmallestStandIn = 256;

bool isComputed(const ir::Node& node) { return node.form() == ir::Form::Primitive; }

// Finds which of the operands' varying sizes must be equal, or the operators would raise.
class Ties {
 public:
  // Each dimension of each tensor gets a term: a fixed size, or a negative number for one that varies.
  explicit Ties(const ir::Block& region) {
    for (const auto& parameter : region.parameters) {
      if (!parameter->type.pattern()) continue;
      for (Int& term : terms_[parameter.get()] = parameter->type.pattern()->sizes)
        term = term == ir::kVaries ? --last_ : term;
    }
    for (const auto& node : region.nodes) {
      if (isComputed(*node)) add(*node);
    }
  }

  Int termOf(const ir::Value& tensor, Int dimension) const { return resolve(terms_.at(&tensor)[dimension]); }

 private:
  Int resolve(Int term) const { return equals_.contains(term) ? resolve(equals_.at(term)) : term; }

  // Each operator of such a group broadcasts its operands, and may then leave some sizes as 1.
  void add(const ir::Node& node) {
    const rt::Dims& sizes = node.result()->type.pattern()->sizes;
    rt::Dims terms = rt::Dims::filled(sizes.size(), 1);
    for (const ir::Value* operand : node.operands) {
      const Int rank = operand->type.pattern() ? operand->type.pattern()->rank() : 0;
      for (Int back = 1; back <= std::min(rank, sizes.size()); ++back) {
        Int& term = terms[sizes.size() - back];
        const Int own = termOf(*operand, rank - back);
        if (own == 1 || sizes[sizes.size() - back] == 1) continue;
        const Int other = term == 1 ? own : resolve(term);
        if (std::min(own, other) < 0 && own != other) equals_[std::min(own, other)] = std::max(own, other);
        term = own;
      }
    }
    terms_[node.result()] = terms;
  }

  std::unordered_map<const ir::Value*, rt::Dims> terms_;
  std::map<Int, Int> equals_;
  Int last_ = 0;
};

class Fixer {
 public:
  explicit Fixer(Outline& outline) : outline_(outline), region_(outline.region), ties_(region_) {
    for (const auto& parameter : region_.parameters) note(parameter->type);
    for (const auto& node : region_.nodes) {
      if (isComputed(*node)) note(node->result()->type);
    }
  }

  // The layouts inside follow from the operands', by the operators' own kernels.
  bool run() {
    for (std::size_t index = 0; index < region_.parameters.size(); ++index) {
      if (region_.parameters[index]->type.varies()) fixOperand(index);
    }
    const rt::AbstractScope abstract;
    for (const auto& node : region_.nodes) {
      if (!isComputed(*node)) continue;
      std::vector<rt::Value> operands;
      for (const ir::Value* operand : node->operands) {
        operands.push_back(operand->type.layout() ? rt::Tensor::abstract(*operand->type.layout())
                           : operand->constant()  ? *operand->constant()
                                                  : rt::Value::ofScalar(operand->type.onlyTag(), 1));
      }
      rt::Value result;
      if (!node->op->run(operands, result)) return rt::takePending(), false;
      rt::Layout layout = result.as<rt::Tensor>().layout;
      ir::Type& type = node->result()->type;
      layout.tracking = type.pattern()->tracking;
      if (!(type.varies() ? ir::matches(*type.pattern(), layout) : layout.liesLike(*type.layout()))) return false;
      if (type.varies()) type = ir::Type(layout);
    }
    return true;
  }

 private:
  void note(const ir::Type& type) {
    if (!type.pattern()) return;
    outline_.hasFixedStrides = outline_.hasFixedStrides && ir::varyingStrides(*type.pattern()).empty();
    for (const rt::Dims* numbers : {&type.pattern()->sizes, &type.pattern()->strides})
      std::ranges::copy_if(*numbers, std::back_inserter(taken_), [](Int number) { return number > 1; });
  }

  Int addSymbol(Int above) {
    const auto isFree = [&](Int number) {
      for (Int divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) return false;
      }
      return std::ranges::none_of(taken_, [&](Int other) { return other % number == 0; });
    };
    Int prime = std::max(above, kSmallestStandIn) + 1;
    while (!isFree(prime)) ++prime;
    taken_.push_back(prime);
    return outline_.symbols.primes.emplace_back(prime);
  }

  void fixOperand(std::size_t index) {
    ir::Value& parameter = *region_.parameters[index];
    rt::Layout layout = *parameter.type.pattern();
    for (Int dimension = 0; dimension < layout.rank(); ++dimension) {
      if (layout.sizes[dimension] != ir::kVaries) continue;
      const Int term = ties_.termOf(parameter, dimension);
      if (term < 0 && !standIns_.contains(term)) standIns_[term] = addSymbol(0);
      layout.sizes[dimension] = term < 0 ? standIns_[term] : term;
      outline_.readings.push_back({index, dimension, false, layout.sizes[dimension]});
    }
    for (const Int dimension : ir::varyingStrides(layout)) {
      layout.strides[dimension] = addSymbol(std::ranges::max(layout.strides));
      outline_.readings.push_back({index, dimension, true, layout.strides[dimension]});
    }
    std::ranges::replace(layout.strides, ir::kVaries, 0);
    parameter.type = ir::Type(layout);
  }

  Outline& outline_;
  ir::Block& region_;
  Ties ties_;
  std::vector<Int> taken_;
  std::map<Int, Int> standIns_;
};

// Returns the elements skipped.
Int narrowToViews(ir::Block& region, ir::Value& parameter) {
  std::vector<ir::Node*> views;
  Int first = INT64_MAX;
  Int last = 0;
  for (const auto& node : region.nodes) {
    if (std::ranges::count(node->operands, &parameter) == 0) continue;
    if (!isView(*node)) return 0;
    const Int shift = views.emplace_back(node.get())->operands.back()->constant()->asInt();
    first = std::min(first, shift);
    last = std::max(last, shift + rt::lastOffset(*node->result()->type.layout()));
  }
  if (views.empty()) return 0;
  parameter.type = ir::Type(
      rt::Layout::contiguous(parameter.type.layout()->dtype, {last - first + 1}).on(parameter.type.layout()->device));
  for (ir::Node* view : views) {
    ir::Value*& shift = view->operands.back();
    shift = ir::Builder{&region}.constant(rt::Value::ofInt(shift->constant()->asInt() - first));
    std::rotate(region.nodes.begin(), region.nodes.end() - 1, region.nodes.end());
  }
  return first;
}

}  // namespace

std::optional<Outline> outlineOf(const ir::Node& group) {
  const ir::Block& region = group.regions.front();
  const bool isSymbolic = std::ranges::any_of(region.parameters, [](const auto& each) { return each->type.varies(); });
  const auto belongs = [&](const auto& node) {
    return !isComputed(*node) || (canFuse(*node) && varies(*node) == isSymbolic);
  };
  if (!std::ranges::all_of(region.nodes, belongs)) return std::nullopt;
  ir::Mapping mapping;
  Outline outline{std::move(ir::clone(group, mapping)->regions.front())};
  outline.region.terminator().target = nullptr;
  if (isSymbolic && !Fixer(outline).run()) return std::nullopt;
  for (const auto& parameter : outline.region.parameters) {
    const Int size = parameter->type.layout() ? rt::sizeOf(parameter->type.layout()->dtype) : 0;
    outline.starts.push_back(size == 0 ? 0 : size * narrowToViews(outline.region, *parameter));
  }
  return outline;
}

}  // namespace taper::fuser
