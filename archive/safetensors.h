// The safetensors format: the length of a JSON header, the header, and the tensors' bytes end to end.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "archive/file.h"

namespace taper::archive {

using Metadata = std::map<std::string, std::string>;
using NamedTensors = std::vector<std::pair<std::string, rt::Ref<rt::Tensor>>>;

// In the order of their bytes. Raises ValueError, which names `path`, if the content is malformed.
NamedTensors readSafetensors(const std::string& path, const Content& content);

// The tensors must be contiguous.
void writeSafetensors(NamedTensors tensors, const Metadata& metadata, const Sink& write);

}  // namespace taper::archive
