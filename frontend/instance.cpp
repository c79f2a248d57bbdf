#include "frontend/instance.h"

#include <algorithm>

#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

constexpr auto kVerbs =
    std::to_array<std::string_view>({"call", "method", "get", "set", "store", "delete", "discard", "hasattr",
                                     "intrinsic", "truth", "relation", "binary", "inplace", "compare"});

}  // namespace

std::string_view Operation::nameOf(Verb verb) { return kVerbs[static_cast<std::size_t>(verb)]; }

Operation Operation::decode(const rt::Value& attribute) {
  const std::span<rt::Value> parts = attribute.as<rt::Tuple>().items();
  Operation operation{static_cast<Verb>(std::ranges::find(kVerbs, rt::textOf(parts[0])) - kVerbs.begin()),
                      std::string(rt::textOf(parts[1]))};
  for (const rt::Value& keyword : parts.subspan(2)) operation.keywords.emplace_back(rt::textOf(keyword));
  return operation;
}

rt::Value Operation::encode() const {
  std::vector<rt::Value> parts{rt::Str::make(nameOf(verb)), rt::Str::make(name)};
  for (const std::string& keyword : keywords) parts.emplace_back(rt::Str::make(keyword));
  return rt::Tuple::make(parts);
}

}  // namespace taper::frontend
