// The specialiser's tensor operators. Each one's own kernel, run on abstract tensors, checks its operands and gives its
// result's layout.
//
// Where layouts are fixed, views leave nothing in the graph until they are used. Where a size or an index varies, the
// operator is emitted as it is, with a pattern for its result. That follows from the operands' for the operators that
// can be fused. For the rest it covers what the same operator has given before, and is checked as the region runs.
#pragma once

#include "jit/residual.h"

namespace taper::jit {

class TensorTracer {
 public:
  TensorTracer(Residual& residual, Region& region, History& history)
      : residual_(residual), region_(region), history_(history) {}

  static bool handles(const ir::OpDef& op) { return op.name().starts_with("tensor.") && op.effects != ir::kRaises; }

  rt::Value apply(const ir::OpDef& op, std::vector<rt::Value>& operands, Place place);

  int tensorsMade() const { return tensorsMade_; }  // Views too.

 private:
  using Sizes = std::vector<rt::Value>;  // Each is an int or an Unknown.

  bool varies(const rt::Value& value);
  rt::Value ask(std::string_view name, std::vector<rt::Value> operands, const rt::Value& example);
  Sizes sizesOf(const rt::Value& tensor);
  Sizes stridesOf(const rt::Value& tensor);
  rt::Value answer(const ir::OpDef& op, std::span<const rt::Value> operands, const rt::Value& example);

  void simplifyConversion(std::vector<rt::Value>& operands);
  std::optional<Sizes> deriveSizes(const ir::OpDef& op, std::span<const rt::Value> operands, const rt::Layout& example);
  void guessVariation(std::span<const rt::Value> operands, rt::Layout& merged);
  rt::Value applyVarying(const ir::OpDef& op, std::vector<rt::Value>& operands, const rt::Layout& example,
                         History::Shapes& shapes);
  rt::Value compute(const ir::OpDef& op, std::span<const rt::Value> operands, const rt::Layout& example,
                    const rt::Layout& pattern);
  void overwrite(const rt::Value& target, const rt::Value& source);

  Residual& residual_;
  Region& region_;
  History& history_;
  std::unordered_map<Place, int> visits_;
  int tensorsMade_ = 0;
};

}  // namespace taper::jit
