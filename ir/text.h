// The IR's text form, `.tir`. Printing what was parsed from printed text gives the same text.
#pragma once

#include <optional>
#include <string>

#include "ir/graph.h"
#include "lang/diagnostic.h"

namespace taper::ir {

std::string print(const Function& function);

// The functions, and before them a declaration of each other function that they call.
std::string print(std::span<Function* const> functions);

// A region that sees only its parameters.
std::string print(const Block& region);

// The functions as a picture, in Graphviz's language. A node with regions is a box around theirs.
std::string printDot(std::span<Function* const> functions);

// A constant as the text form writes it.
std::string printConstant(const rt::Value& value);

// Adds the file's functions to the module, and returns those with a body. Stops at the first error.
std::vector<Function*> parse(const lang::SourceFile& file, Module& module, lang::Diagnostics& diagnostics);

// Read a lone constant, or a type such as "int | None" or "float32[2, 3]".
std::optional<rt::Value> parseConstant(std::string_view text);
std::optional<Type> parseType(std::string_view text);

}  // namespace taper::ir
