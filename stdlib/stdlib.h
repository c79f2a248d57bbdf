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

// What `sys.argv` will be for programs on this thread.
void setArguments(std::vector<std::string> arguments);

// Programs on this thread leave the standard input that they have not asked for, as a prompt needs them to.
void shareStandardInput();

// Programs on this thread print nothing, and raise if they try to change a file.
void beginDryRun();

}  // namespace taper::stdlib
