#include <algorithm>
#include <cmath>
#include <ranges>

#include "jit/analysis/steadiness.h"
#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"
#include "jit/passes/rewriter.h"
#include "runtime/cpu/convolution.h"

namespace taper::jit {
namespace {

using Int = std::int64_t;
using rt::Dims;

// A matrix of more floats than this, times a few rows, is read from memory as fast in its own layout as packed.
constexpr Int kLargestCachedMatrix = 1 << 20;

// One that is larger, and no module's, is likelier to be data than weights, and too costly to hold twice.
constexpr Int kLargestUnownedMatrix = 1 << 24;

// So few would leave most of a panel's lanes empty, where long dot products fill them.
constexpr Int kFewColumns = 2;
constexpr Int kLongDot = 32;

// What a method of convolution is chosen for, where a size varies.
constexpr Int kTypicalSize = 16;

// A factor beyond this, or its inverse, might take a weight out of range where the product would have stayed in it.
constexpr double kLargestFactor = 1e6;

// A product or convolution, and the operators after it that it takes over.
struct Chain {
  ir::Node* product;
  std::vector<ir::Node*> absorbed;
  std::vector<std::pair<const ir::OpDef*, ir::Value*>> perChannel;  // Scalings and shifts, in order.
  ir::Value* addend = nullptr;
  double low = -INFINITY;
  double high = INFINITY;

  bool convolves() const { return isOp(product, "tensor.convolve"); }
  const rt::Layout& sums() const { return *product->result()->type.pattern(); }
  Int channelDimension() const { return convolves() ? 1 : sums().rank() - 1; }
  Int channels() const { return sums().sizes[channelDimension()]; }
  ir::Value* result() const { return (absorbed.empty() ? product : absorbed.back())->result(); }
};

bool isFloatTensor(const ir::Value& value) {
  const rt::Layout* pattern = value.type.pattern();
  return pattern && pattern->dtype == rt::DType::Float32 && pattern->device == rt::Device::Cpu &&
         std::ranges::count(pattern->sizes, 0) == 0;
}

std::optional<double> numberIn(const ir::Value& value) {
  const rt::Value* number = value.constant();
  if (!number || !number->isNumber()) return std::nullopt;
  return number->isIntegral() ? static_cast<double>(number->asInt()) : number->asFloat();
}

// The stride from channel to channel, if that is all that a tensor varies by when it is broadcast against the sums.
std::optional<Int> channelStride(const ir::Value& value, const Chain& chain) {
  const rt::Layout* layout = value.type.layout();
  if (!layout || !isFloatTensor(value)) return std::nullopt;
  if (layout->count() == 1) return 0;
  const Int dimension = chain.channelDimension() - chain.sums().rank() + layout->rank();
  if (dimension < 0 || layout->sizes[dimension] != layout->count()) return std::nullopt;
  return layout->strides[dimension];
}

class ChainFinder {
 public:
  explicit ChainFinder(const ir::Block& body) : body_(body), uses_(body), steadiness_(body) {}

  // By their last nodes. Where two products meet in a sum the later takes it, as it is the one that has to wait.
  std::unordered_map<const ir::Node*, Chain> run() {
    std::unordered_map<const ir::Node*, Chain> chains;
    for (const auto& node : std::views::reverse(body_.nodes)) {
      if (!isWorthPacking(*node)) continue;
      Chain chain{node.get()};
      for (auto users = uses_.of(*chain.result()); users.size() == 1 && absorb(chain, *users.front());
           users = uses_.of(*chain.result())) {
        taken_.insert(chain.absorbed.emplace_back(users.front()));
      }
      taken_.insert(chain.product);
      chains.emplace(chain.result()->node, std::move(chain));
    }
    return chains;
  }

  bool isTaken(const ir::Node& node) const { return taken_.contains(&node); }

 private:
  bool isWorthPacking(const ir::Node& node) const {
    if (!isOp(&node, "tensor.matmul") && !isOp(&node, "tensor.convolve")) return false;
    const ir::Value& input = *node.operands[0];
    const ir::Value& weight = *node.operands[1];
    if (!isFloatTensor(input) || !isFloatTensor(weight) || !isFloatTensor(*node.result()) ||
        steadiness_.trustOf(weight) == ir::Trust::None || steadiness_.isWeight(input))
      return false;
    if (isOp(&node, "tensor.convolve")) {
      return (node.operands[2]->type.layout() || node.operands[2]->constant()) &&
             node.result()->type.pattern()->sizes[1] > 0 &&
             std::all_of(node.operands.begin() + 3, node.operands.end(), std::mem_fn(&ir::Value::constant));
    }
    const rt::Layout& matrix = *weight.type.layout();
    if (!steadiness_.isWeight(weight) && matrix.count() > kLargestUnownedMatrix) return false;
    if (matrix.rank() != 2 || (matrix.sizes[1] <= kFewColumns && matrix.strides[0] == 1 && matrix.sizes[0] >= kLongDot))
      return false;
    const bool hasFewRows =
        input.type.layout() && input.type.layout()->count() / matrix.sizes[0] <= rt::dense::kFewRows;
    return !hasFewRows || matrix.strides[0] != 1 || matrix.count() <= kLargestCachedMatrix;
  }

  bool canScale(const Chain& chain, const ir::Node& user, const ir::Value& factor) const {
    if (!steadiness_.isWeight(*chain.product->operands[1])) return false;
    if (const std::optional<double> number = numberIn(factor))
      return std::abs(*number) < kLargestFactor && std::abs(*number) > 1 / kLargestFactor;
    return isOp(&user, "tensor.mul") && steadiness_.isWeight(factor) && channelStride(factor, chain);
  }

  bool absorb(Chain& chain, const ir::Node& user) const {
    if (isTaken(user) || !user.op->tensorRule || user.op->has(ir::kViews) || !isFloatTensor(*user.result()) ||
        !(user.result()->type.pattern()->sizes == chain.sums().sizes))
      return false;
    const bool comesFirst = user.operands.front() == chain.result();
    if (isOp(&user, "tensor.convert")) return user.result()->type.layout() || user.operands[2]->constant();
    if (user.operands.size() != 2) return false;
    ir::Value* other = user.operands[comesFirst ? 1 : 0];
    if (const std::optional<double> limit = numberIn(*other); limit && !std::isnan(*limit)) {
      if (isOp(&user, "tensor.minimum")) return chain.high = std::min(chain.high, *limit), true;
      if (isOp(&user, "tensor.maximum") && *limit <= chain.high) return chain.low = std::max(chain.low, *limit), true;
    }
    if (chain.addend || chain.low != -INFINITY || chain.high != INFINITY) return false;
    const bool adds = isOp(&user, "tensor.add");
    const bool scales = isOp(&user, "tensor.mul") || (isOp(&user, "tensor.div") && comesFirst);
    const bool isBias =
        adds && channelStride(*other, chain) && (steadiness_.isWeight(*other) || other->type.layout()->rank() == 1);
    if (isBias || (scales && canScale(chain, user, *other))) return chain.perChannel.emplace_back(user.op, other), true;
    if (adds && isFloatTensor(*other) && other->type.pattern()->sizes == chain.sums().sizes) chain.addend = other;
    return chain.addend != nullptr;
  }

  const ir::Block& body_;
  Uses uses_;
  Steadiness steadiness_;
  std::unordered_set<const ir::Node*> taken_;
};

// Folds the chain's scalings into the weight and the bias, and its shifts into the bias, which may be null.
std::pair<ir::Value*, ir::Value*> foldedWeights(Rewriter& rewriter, const Chain& chain) {
  ir::Value* weight = chain.product->operands[1];
  ir::Value* bias = chain.convolves() && !chain.product->operands[2]->constant() ? chain.product->operands[2] : nullptr;
  for (const auto& [op, operand] : chain.perChannel) {
    const auto along = [&, values = operand](Int rank) {
      if (values->constant()) return values;
      Dims sizes = Dims::filled(rank, 1);
      Dims strides = Dims::filled(rank, 1);
      sizes[0] = chain.channels();
      strides[0] = channelStride(*values, chain).value_or(0);
      return rewriter.view(values, sizes, strides);
    };
    const bool adds = op->name() == "tensor.add";
    if (!adds) weight = rewriter.add(op->name(), {weight, along(chain.convolves() ? chain.sums().rank() : 1)});
    if (adds || bias) bias = bias ? rewriter.add(op->name(), {bias, along(1)}) : along(1);
  }
  return {weight, bias};
}

void emit(Rewriter& rewriter, const Chain& chain, Liberty liberty) {
  rewriter.setSpan(chain.product->span);
  const auto [weight, bias] = foldedWeights(rewriter, chain);
  const std::vector<ir::Value*>& operands = chain.product->operands;
  rt::Layout sums = chain.sums();
  ir::Value* result = nullptr;
  if (chain.convolves()) {
    const rt::Sliding sliding{dimsOf(*operands[3]), dimsOf(*operands[4]), dimsOf(*operands[5]),
                              operands[6]->constant()->asInt()};
    const Dims& weightSizes = weight->type.layout()->sizes;
    const Dims typical = ir::instantiate(sums, kTypicalSize).sizes;
    const auto method =
        static_cast<Int>(liberty == Liberty::Winograd ? rt::Convolution::bestMethod(weightSizes, sliding, typical)
                                                      : rt::Convolution::plainMethod(weightSizes, sliding));
    sums = ir::generaliseDense(rt::channelsLast(sums.dtype, typical), sums.sizes);
    sums.tracking = chain.result()->type.pattern()->tracking;
    result = rewriter.add(
        "tensor.convolve_packed",
        {operands[0], rewriter.add("tensor.pack_filters", {weight, sliding.groups, method}), weightSizes, operands[3],
         operands[4], operands[5], sliding.groups, method, bias, chain.addend, chain.low, chain.high},
        ir::Type(sums));
  } else {
    sums.tracking = chain.result()->type.pattern()->tracking;
    result = rewriter.add("tensor.multiply_packed",
                          {operands[0], rewriter.add("tensor.pack", {weight}), chain.channels(), bias, chain.addend,
                           chain.low, chain.high},
                          ir::Type(sums));
  }
  rewriter.replace(*chain.result(), result);
}

}  // namespace

void fuseProducts(ir::Function& function, Liberty liberty) {
  if (liberty == Liberty::None) return;
  ChainFinder finder(function.body);
  const std::unordered_map<const ir::Node*, Chain> chains = finder.run();
  Rewriter rewriter(function);
  rewriter.run([&](const ir::Node& node) {
    if (const auto chain = chains.find(&node); chain != chains.end()) emit(rewriter, chain->second, liberty);
    return finder.isTaken(node);
  });
}

}  // namespace taper::jit
