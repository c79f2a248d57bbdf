// Expressions on single elements: the language in which pointwise operators are stated and fused.
// A graph is hash-consed, so equal expressions have equal ids, and an operand's id is lower than its user's.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "runtime/tensor/dtype.h"

namespace taper::ir {

// Integers wrap. Float comparisons are false for NaN, except NotEqual.
// clang-format off
enum class ScalarOp : std::uint8_t {
  Constant,  // The payload is an int64, or the bits of a double.
  Add, Subtract, Multiply, Divide, Negate, Abs, Sqrt, Floor, Ceil, Truncate, RoundEven, CopySign, MultiplyAdd,
  Scale,     // a * 2^b, for a in [0.5, 2] and a whole b in [-252, 252].
  Less, LessEqual, Equal, NotEqual, And, Or, Xor, ShiftLeft, ShiftRight, Select,
  Convert,   // As rt::convert.
  Reinterpret,
  Call,      // The payload points to a LibraryFunction, called on the first two operands where the third is true.
  // The fuser's own, whose payloads it defines.
  Load, Parameter, Index, Reduce,
};
// clang-format on

using ScalarId = std::int32_t;
inline constexpr ScalarId kNoScalar = -1;

// A function of the C library. A back end may use a vector version of the same name instead.
struct LibraryFunction {
  static const LibraryFunction& at(std::int64_t payload) { return *std::bit_cast<const LibraryFunction*>(payload); }

  double operator()(double x, double y) const { return unary ? unary(x) : binary(x, y); }

  std::string_view name;
  double (*unary)(double) = nullptr;
  double (*binary)(double, double) = nullptr;
};

struct Scalar {
  ScalarOp op{};
  rt::DType type{};
  std::array<ScalarId, 3> operands{kNoScalar, kNoScalar, kNoScalar};
  std::int64_t payload = 0;

  auto operator<=>(const Scalar&) const = default;
};

std::string_view nameOf(ScalarOp op);

class ScalarGraph {
 public:
  ScalarId add(const Scalar& scalar);
  ScalarId constant(const rt::Value& number, rt::DType type);
  ScalarId convert(ScalarId value, rt::DType type) {
    return add({ScalarOp::Convert, type, {value, kNoScalar, kNoScalar}});
  }

  const Scalar& operator[](ScalarId id) const { return scalars_[id]; }
  rt::Value constantValue(ScalarId id) const;

 private:
  ScalarId simplify(const Scalar& scalar);
  ScalarId asTruth(ScalarId id);

  std::vector<Scalar> scalars_;
  std::map<Scalar, ScalarId> ids_;
};

}  // namespace taper::ir
