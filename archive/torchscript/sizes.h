// The tracer does its arithmetic on sizes with tensors of no dimensions. Reading one's element would end a compiled
// region, so this finds the expressions that can be computed on ints, and made tensors only where one is needed.
#pragma once

#include "archive/torchscript/output.h"

namespace taper::archive::torchscript {

// The name of the operator that a call applies, such as "aten::add". Empty for any other expression.
std::string operatorOf(const Code& code, const lang::Expr& expression);

// The index in `CONSTANTS.c7`, or nothing for any other expression.
std::optional<std::size_t> constantIndexOf(const Output& out, const lang::Expr& expression);

class Sizes {
 public:
  using WriteExpression = std::function<void(const lang::Expr&)>;

  Sizes(Output& out, const lang::FunctionDef* function);

  bool isSize(const lang::Expr& expression) const;

  // A variable that holds an int from now on. Its only assignment must be of a size.
  bool adopt(const std::string& variable);
  bool holdsInt(const std::string& variable) const { return variables_.contains(variable); }

  void writeAsInt(const lang::Expr& size, const WriteExpression& writePlain);

 private:
  void findWrites(const lang::Node& node);
  void noteWrite(const lang::Expr& tensor);
  std::optional<std::int64_t> constantIn(const lang::Expr& expression) const;
  std::string arithmeticOf(const lang::Expr& expression) const;

  Output& out_;
  std::set<std::string, std::less<>> written_;  // The texts of the tensors that are changed in place.
  std::set<std::string> variables_;
};

}  // namespace taper::archive::torchscript
