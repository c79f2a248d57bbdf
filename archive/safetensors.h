// The safetensors format: the length of a JSON header, the header, and the tensors' bytes end to end.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/tensor/tensor.h"

namespace taper::archive {

using Metadata = std::map<std::string, std::string>;
using NamedTensors = std::vector<std::pair<std::string, rt::Ref<rt::Tensor>>>;

// In the order of their bytes. Raises OSError if the file cannot be read, and ValueError if it is malformed.
NamedTensors loadSafetensors(const std::string& path);

// The tensors must be contiguous. A file at `path` is replaced only once the new one is complete.
void saveSafetensors(const std::string& path, NamedTensors tensors, const Metadata& metadata);

// The same, in memory.
NamedTensors decodeSafetensors(std::string_view bytes);
std::string encodeSafetensors(NamedTensors tensors, const Metadata& metadata);

}  // namespace taper::archive
