// Restates one function of an archive in TaperScript.
//
// This is what confines an archive. Only the forms that TorchScript prints are accepted, and each is written afresh. A
// variable gets a prefix, so it never names a global or a built-in. Attributes and methods get names that only an
// archive's classes have. Nothing is called but an operator, a method, or a function that the archive defines.
#pragma once

#include "archive/torchscript/output.h"

namespace taper::archive::torchscript {

// How generated code reaches the archive's constants. They belong to one load, though its code is shared by many.
enum class Constants : std::uint8_t { OfReceiver, Parameter };

void translateFunction(Output& out, const lang::FunctionDef& function, std::string_view name, Constants constants);

// For a default or another expression outside a function, where the constants are a parameter.
void translateConstant(Output& out, const lang::Expr& expression);

}  // namespace taper::archive::torchscript
