// The standard library: modules in TaperScript, which are embedded in the binary, and the native operators they call.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace taper::stdlib {

// The text of a file under stdlib/modules, such as "torch/__init__.ts".
std::optional<std::string_view> findSource(std::string_view path);

// The public modules, such as "torch.nn".
std::vector<std::string> moduleNames();

// Adds the native operators to the registry. Later calls do nothing.
void addNativeBindings();

}  // namespace taper::stdlib
