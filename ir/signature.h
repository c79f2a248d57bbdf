// An operator's signature, parsed from the text that ir/op.h describes.
#pragma once

#include <string_view>
#include <vector>

#include "ir/type.h"

namespace taper::ir {

struct OpDef;

struct TypePattern {
  enum class Kind : std::uint8_t { Tagged, Variable, Object, Any, Union };

  // The tags that a value of this pattern can have. An operand declared `int` may be a bool; a result is not.
  Type bound(bool isOperand) const;

  // Whether the operator only passes such an operand along, without looking at it.
  bool isOpaque() const {
    return kind == Kind::Variable || kind == Kind::Any ||
           (kind == Kind::Union && !arguments.empty() && arguments.front().isOpaque());
  }

  Kind kind = Kind::Union;  // A union of nothing is Never.
  rt::Tag tag{};
  char variable = 0;
  bool variadic = false;               // tuple[X, ...]
  std::vector<TypePattern> arguments;  // A container's, or a union's members.
};

struct Signature {
  bool admitsCount(std::size_t count) const {
    return variadic ? count + 1 >= operands.size() : count == operands.size();
  }
  const TypePattern& operand(std::size_t index) const { return operands[std::min(index, operands.size() - 1)]; }

  std::vector<TypePattern> operands;
  bool variadic = false;
  TypePattern result;
};

const Signature& signatureOf(const OpDef& op);

}  // namespace taper::ir
