// What `taper inspect` says of a file. None of the file's code is run.
#pragma once

#include "archive/torchscript/archive.h"

namespace taper::archive {

// Of a bundle, a TorchScript archive, a checkpoint or a safetensors file. Raises RuntimeError for anything else.
std::string describe(const std::string& path, const Content& content, const torchscript::Library& library);

// The code of a bundle or a TorchScript archive, as it is stored.
std::string listCode(const std::string& path, const Content& content);

}  // namespace taper::archive
