// Restates all the code of an archive as one TaperScript module.
//
// A method becomes two. The archive's own calls reach its body directly. The one under its public name converts what a
// caller passes and receives, as PyTorch does. Each class also has a schema, by which the library restores and shows
// its attributes; see stdlib/modules/torch/jit/_script.ts.
#pragma once

#include "archive/torchscript/output.h"

namespace taper::archive::torchscript {

void translate(Output& out);

}  // namespace taper::archive::torchscript
