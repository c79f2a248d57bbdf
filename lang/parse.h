// Parsing all of Python 3.12's grammar. What TaperScript leaves out is refused later, and only where it is reachable.
#pragma once

#include "lang/ast.h"
#include "lang/diagnostic.h"

namespace taper::lang {

// Reports the file's fault. False if it has one, and so must not be parsed.
bool checkDecoded(const SourceFile& file, Diagnostics& diagnostics);

// A statement with an error is reported and left out, and parsing goes on with the next.
Tree parse(const SourceFile& file, Diagnostics& diagnostics);

// Parses part of a file, such as the inside of a quoted annotation, as one expression. Null if it is not one.
const Expr* parseExpression(Span text, Tree& owner);

}  // namespace taper::lang
