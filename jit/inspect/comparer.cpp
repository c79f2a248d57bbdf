// `taper compare`: each region runs and its results are set aside. The interpreter then runs the same instructions, and
// the tensors that it makes are held against them. The program goes on with the interpreter's, so each region starts
// from the same inputs in both tiers.
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "ir/type.h"
#include "jit/inspect/inspector.h"
#include "jit/inspect/wording.h"
#include "runtime/cpu/blocks.h"

namespace taper::jit {
namespace {

using rt::DType;

struct Agreement {
  double sqnr() const { return error == 0 ? INFINITY : -20 * std::log10(error); }

  double error = 0;  // The L2 norm of the difference, over that of the interpreter's value.
  double cosine = 1;
};

// Infinities and NaNs have to match exactly, and then count for nothing.
Agreement measure(rt::Tensor& compiled, rt::Tensor& interpreted) {
  if (!(compiled.layout.sizes == interpreted.layout.sizes) || compiled.dtype() != interpreted.dtype())
    return {INFINITY, 0};
  const bool isComplex = rt::isComplex(compiled.dtype());
  const rt::Ref<rt::Tensor> left = rt::contiguousAs(compiled, isComplex ? DType::Complex128 : DType::Float64);
  const rt::Ref<rt::Tensor> right = rt::contiguousAs(interpreted, left->dtype());
  long double noise = 0;
  long double signal = 0;
  long double own = 0;
  long double shared = 0;
  for (std::int64_t index = 0; index < left->layout.count() * (isComplex ? 2 : 1); ++index) {
    const long double a = left->elements<double>()[index];
    const long double b = right->elements<double>()[index];
    if (!std::isfinite(a) || !std::isfinite(b)) {
      if (a != b && !(std::isnan(a) && std::isnan(b))) return {INFINITY, 0};
      continue;
    }
    noise += (a - b) * (a - b);
    signal += b * b;
    own += a * a;
    shared += a * b;
  }
  if (noise == 0) return {};
  return {static_cast<double>(std::sqrt(noise / signal)),
          shared == 0 ? 0 : static_cast<double>(shared / std::sqrt(own * signal))};
}

// Well below what a different order of rounding leaves. Integers have to be equal.
double usualLimit(DType dtype) {
  if (!rt::isInexact(dtype)) return INFINITY;
  return dtype == DType::Float64 || dtype == DType::Complex128 ? 180 : rt::sizeOf(dtype) == 2 ? 30 : 70;
}

class Comparer final : public Inspector {
 public:
  explicit Comparer(std::optional<double> leastSqnr) : leastSqnr_(leastSqnr) {}

  bool allowsRegions() const override { return next_ >= awaited_.size(); }

  void beginRegion(const Region& /*region*/) override {
    isInRegion_ = true;
    compiled_.clear();
  }

  bool endRegion(const Region& region, bool succeeded) override {
    isInRegion_ = false;
    awaited_ = succeeded ? region.operators : std::vector<Region::Operator>();
    next_ = 0;
    return false;
  }

  void endKernel(const ir::Node& node, std::span<const rt::Value> results) override {
    if (isInRegion_) return setAside(node, results);
    if (allowsRegions() || !results.front().is(rt::Tag::Tensor)) return;
    // An interrupt can take the interpreter elsewhere.
    if (awaited_[next_].op != node.op) return awaited_.clear();
    if (const auto found = compiled_.extract(static_cast<int>(next_)))
      record(*node.op, *found.mapped(), results.front().as<rt::Tensor>());
    ++next_;
  }

  Report finish() override {
    if (rows_.empty()) return {"No tensor was computed by compiled code.\n"};
    std::string out = fmt::format("  {:>8} {:>9} {:>12} {:>7}  value\n", "SQNR, dB", "L2 error", "cosine", "times");
    for (const Row& row : rows_) {
      out += fmt::format("{} {:>8.1f} {:>9.1e} {:>12.9f} {:>7}  {}  {}  {}\n",
                         firstDivergent_ == &row ? '>'
                         : row.diverges          ? '!'
                                                 : ' ',
                         row.worst.sqnr(), row.worst.error, row.worst.cosine, row.times, row.line.name(), row.value,
                         row.line.text());
    }
    if (!firstDivergent_) return {out + fmt::format("All {} values agree.\n", rows_.size())};
    return {out + fmt::format("The first to diverge is the {} at {}.\n", firstDivergent_->value,
                              firstDivergent_->line.name()),
            true};
  }

 private:
  struct Row {
    Line line;
    std::string value;
    Agreement worst;
    std::int64_t times = 0;
    bool diverges = false;
  };

  // They are copied, since their memory will be used again.
  void setAside(const ir::Node& node, std::span<const rt::Value> results) {
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (node.results[index]->origin < 0) continue;
      const rt::Layout& layout = results[index].as<rt::Tensor>().layout;
      const rt::Ref<rt::Tensor>& copy = compiled_[node.results[index]->origin] =
          rt::Tensor::allocate(rt::Layout::contiguous(layout.dtype, layout.sizes));
      rt::copyElements(results[index], *copy);
    }
  }

  void record(const ir::OpDef& op, rt::Tensor& compiled, rt::Tensor& interpreted) {
    const std::string value = fmt::format("{} {}", ir::Type(compiled.layout).toString(), shortName(op));
    Row*& row = rowsByPlace_[{place().file, place().begin, place().end, value}];
    if (!row) row = &rows_.emplace_back(Row{Line::of(place()), value});
    const Agreement agreement = measure(compiled, interpreted);
    if (agreement.error > row->worst.error) row->worst = agreement;
    ++row->times;
    if (agreement.sqnr() >= leastSqnr_.value_or(usualLimit(compiled.dtype()))) return;
    row->diverges = true;
    if (!firstDivergent_) firstDivergent_ = row;
  }

  std::optional<double> leastSqnr_;
  bool isInRegion_ = false;
  std::map<int, rt::Ref<rt::Tensor>> compiled_;  // By origin.
  std::vector<Region::Operator> awaited_;
  std::size_t next_ = 0;
  std::deque<Row> rows_;
  std::map<std::tuple<const lang::SourceFile*, std::uint32_t, std::uint32_t, std::string>, Row*> rowsByPlace_;
  const Row* firstDivergent_ = nullptr;
};

}  // namespace

std::unique_ptr<Inspector> makeComparer(std::optional<double> leastSqnr) {
  return std::make_unique<Comparer>(leastSqnr);
}

}  // namespace taper::jit
