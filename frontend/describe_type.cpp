// Types as messages and listings spell them.
#include <fmt/format.h>

#include <algorithm>

#include "frontend/symbols.h"

namespace taper::frontend {
namespace {

using rt::Tag;

constexpr int kDeepestDescription = 4;
constexpr std::size_t kLongestDescription = 1000;

std::string joinSome(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!text.empty()) text += separator;
    if (text.size() > kLongestDescription) return text + "...";
    text += part;
  }
  return text;
}

class Describer {
 public:
  explicit Describer(Types& types) : types_(types) {}

  std::string describe(Type type, int depth) {
    if (!type.hasValues() || type.isAny()) return type.isNever() ? "Never" : type.isError() ? "Error" : "Any";
    if (depth == kDeepestDescription) return "...";
    if (const auto known = known_.find({type, depth}); known != known_.end()) return known->second;
    std::vector<std::string> names;
    for (const Type variant : types_.variants(type)) names.push_back(describeVariant(variant.atoms(), depth));
    std::ranges::stable_partition(names, [](const std::string& name) { return name != "None" && name != "Unbound"; });
    return known_[{type, depth}] = joinSome(names, " | ");
  }

 private:
  std::string describeVariant(std::span<const Atom> variant, int depth) {
    const Atom& atom = variant.front();
    const std::string_view name = rt::tagName(atom.tag);
    const auto held = [&](std::size_t index) {
      std::vector<std::string> names;
      for (const Atom& each : variant) {
        std::string text = describe(types_.contents(types_.of(each), index, nullptr), depth + 1);
        if (std::ranges::count(names, text) == 0) names.push_back(std::move(text));
      }
      return joinSome(names, " | ");
    };
    switch (atom.tag) {
      case Tag::Instance: return atom.type->name;
      case Tag::Class: return fmt::format("type[{}]", atom.type->name);
      case Tag::Function:
        return fmt::format("{} {}", atom.function->kind == Definition::Kind::Module ? "module" : "function",
                           atom.function->name);
      case Tag::List:
      case Tag::Set:
      case Tag::Generator: return fmt::format("{}[{}]", name, held(0));
      case Tag::Dict: return fmt::format("dict[{}, {}]", held(kKeys), held(kValues));
      case Tag::Tuple: {
        if (atom.type) return atom.type->name;
        std::vector<std::string> items;
        items.reserve(atom.items.size());
        for (const Type item : atom.items) items.push_back(describe(item, depth + 1));
        return fmt::format("tuple[{}{}]", joinSome(items, ", "), atom.variadic ? ", ..." : items.empty() ? "()" : "");
      }
      default: return std::string(name);
    }
  }

  Types& types_;
  std::map<std::pair<Type, int>, std::string> known_;  // A type may hold another many times over.
};

}  // namespace

std::string Types::describe(Type type) { return Describer(*this).describe(type, 0); }

}  // namespace taper::frontend
