// A list of ints or bools makes a tensor of that dtype even when it is empty. Its type is not kept at run time, so this
// follows the annotations in one function.
#pragma once

#include "archive/torchscript/code.h"

namespace taper::archive::torchscript {

class Elements {
 public:
  Elements(const Code& code, const lang::FunctionDef* function);

  // "int" or "bool" for a list of those, however deep, and otherwise nothing.
  std::string_view of(const lang::Expr& list) const;

 private:
  void findVariables(const lang::Node& node);
  std::string_view ofCall(const lang::Call& call) const;
  std::string_view ofMember(const std::string& name) const;

  const Code& code_;
  std::map<std::string_view, std::string_view> variables_;
};

}  // namespace taper::archive::torchscript
