// The calls that make a class, such as `namedtuple("Point", "x y")`, as the `class` statements that they stand for.
#pragma once

#include "frontend/modules.h"

namespace taper::frontend {

// The statement's one base has no syntax. A fault in the call is thrown as a lang::Diagnostic.
const lang::ClassDef& namedTupleStatement(Module& module, const lang::Call& call);
const lang::ClassDef& enumStatement(Module& module, const lang::Call& call, bool isFlag, bool isText);

}  // namespace taper::frontend
