// How a tensor operator's elements follow from its operands', for those operators that the fuser can compile.
// The precompiled kernels read the same rule, so both tiers promote and round alike.
#pragma once

#include <span>

#include "ir/scalar.h"
#include "runtime/cpu/blocks.h"

namespace taper::ir {

struct Node;

enum class Promotion : std::uint8_t {
  Common,      // The result has the operands' common type.
  Numeric,     // The same, but bool is refused.
  Integral,    // The same, but floats are refused.
  IntToFloat,  // The same, but bools and integers become the default float.
  Compare,     // The operands are compared in their common type, and the result is bool.
  Choose,      // The first operand is a bool that chooses among the others.
};

// What an integer second operand must avoid. Such an operator fuses only where that operand is a safe constant.
enum class Hazard : std::uint8_t { None, ZeroDivisor, NegativeExponent };

struct TensorRule {
  enum class Kind : std::uint8_t {
    Pointwise,    // (operands...)
    Reduction,    // (input, dimensions), which stay with size 1
    Restride,     // (input, sizes, strides, tracking, shift): the one view that specialised code has
    Convert,      // (source, dtype, sizes, order)
    Concatenate,  // (dimension, parts...)
    Iota,         // (count)
  };

  // What the rule does in one compute type: int64, float32, float64 or complex128, which is never fused. A reduction's
  // formula combines two values.
  struct Formula {
    ScalarId (*build)(ScalarGraph& graph, std::span<const ScalarId> operands) = nullptr;
    decltype(rt::MapKernel::function) map = nullptr;
    decltype(rt::FoldKernel::function) fold = nullptr;
    void (*scan)(void* values, std::int64_t count) = nullptr;  // Replaces each by the fold of those up to it.
  };

  const Formula& in(rt::DType compute) const {
    return formulas[compute == rt::DType::Int64     ? 0
                    : compute == rt::DType::Float32 ? 1
                    : compute == rt::DType::Float64 ? 2
                                                    : 3];
  }

  // A reduction's starting value.
  rt::Value identityIn(rt::DType compute) const;

  Kind kind{};
  Promotion promotion{};
  Hazard hazard{};
  bool keepsFactorExact = false;  // A Python number on the right is not rounded to a 16-bit operand's type.
  double identity = 0;  // A reduction whose identity is infinite picks an element, and so refuses an empty input.
  mutable std::array<Formula, 4> formulas{};  // The complex ones are added later, by tensor_complex.cpp.
};

// The types that one use of a pointwise operator works in.
struct PointwiseTypes {
  // Raises RuntimeError if the operator refuses these operands.
  PointwiseTypes(std::string_view name, const TensorRule& rule, std::span<const rt::Promotable> operands);

  rt::DType compute;
  rt::DType result;
  std::array<rt::DType, rt::kMostBlockInputs> roundedTo{};  // Each operand passes through this on its way to `compute`.
};

// For a node whose operands are tensors of known layout, or numbers of one tag.
PointwiseTypes pointwiseTypes(const Node& node);

}  // namespace taper::ir
