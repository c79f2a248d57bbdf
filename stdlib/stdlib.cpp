#include "stdlib/stdlib.h"

#include <algorithm>
#include <mutex>

#include "ir/op.h"
#include "stdlib/native/bindings.h"

namespace taper::stdlib {
namespace {

struct Source {
  std::string_view path;
  std::string_view text;
};

constexpr Source kSources[] = {
#include "stdlib/modules.inc"
};

}  // namespace

std::optional<std::string_view> findSource(std::string_view path) {
  for (const Source& source : kSources) {
    if (source.path == path) return source.text;
  }
  return std::nullopt;
}

std::vector<std::string> moduleNames() {
  std::vector<std::string> names;
  for (const Source& source : kSources) {
    std::string name(source.path.substr(0, std::min(source.path.find("/__init__"), source.path.rfind('.'))));
    std::ranges::replace(name, '/', '.');
    if (!name.starts_with('_') && name.find("._") == std::string::npos) names.push_back(std::move(name));
  }
  return names;
}

void addNativeBindings() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (const auto add : {addCalendarBindings, addJsonBindings, addMathBindings, addOsBindings, addProcessBindings,
                           addRegexBindings, addSafetensorsBindings, addStreamBindings, addStructBindings,
                           addTorchFileBindings, addTwisterBindings, addUnicodeBindings})
      add(ir::registry());
  });
}

}  // namespace taper::stdlib
