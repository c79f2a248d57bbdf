// The expressions of one function; function.h says what may be written. Private to the translator.
#pragma once

#include "archive/torchscript/elements.h"
#include "archive/torchscript/sizes.h"

namespace taper::archive::torchscript {

inline constexpr std::string_view kConstantsParameter = "constants";

struct Scope {
  static std::string variable(std::string_view name) { return std::string("v_").append(name); }

  Elements elements;
  std::string constants;                               // An expression for the list of them.
  std::map<std::string, int> assignments;              // How many each variable has.
  std::map<std::string, const Definition*> functions;  // The variables that only name one.
  std::set<std::string> innerFunctions;
};

class Expressions {
 public:
  Expressions(Output& out, const Scope& scope, Sizes& sizes)
      : out_(out), code_(out.code), scope_(scope), sizes_(sizes) {}

  void write(const lang::Expr& expression);
  void writeSize(const lang::Expr& size);  // As an int.

 private:
  void name(const lang::Name& name);
  void literal(const lang::Literal& literal);
  void display(const lang::Display& display);
  void attribute(const lang::Attribute& attribute);
  void read(const lang::Expr& object, const std::string& name);
  void call(const lang::Call& call);
  void callDefinition(const Definition& callee, const lang::Call& call);
  void callBuiltin(const std::string& name, const lang::Call& call);
  void callMethod(const lang::Attribute& method, const lang::Call& call);
  void callOperator(const std::string& name, const lang::Call& call);
  void convert(const std::string& type, const lang::Expr& value);
  void arguments(const lang::Call& call);
  const lang::Expr& argument(const lang::Call& call, std::size_t index, std::size_t count) const;

  Output& out_;
  const Code& code_;
  const Scope& scope_;
  Sizes& sizes_;
};

}  // namespace taper::archive::torchscript
