#include "frontend/types.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/symbols.h"

namespace taper::frontend {
namespace {

using rt::Tag;

constexpr int kDeepestTuple = 6;
constexpr std::size_t kLongestFixedTuple = 32;
constexpr std::size_t kWidestUnion = 256;
constexpr std::size_t kMostConstantKeys = 64;
constexpr int kDeepestDescription = 4;

auto variantKey(const Atom& atom) {
  return std::tuple(atom.tag, atom.type ? atom.type->runtime->id : 0, atom.function ? atom.function->id : 0);
}

// By ids and not addresses, so that output is the same on every run.
auto sortKey(const Atom& atom) { return std::tuple(variantKey(atom), atom.site ? atom.site->id + 1 : 0); }

}  // namespace

bool Type::is(Tag tag) const {
  return !isAny() && !atoms().empty() && atoms().front().tag == tag && atoms().back().tag == tag;
}

bool Type::mayBe(Tag tag) const {
  return (isAny() && tag != Tag::Unbound) || std::ranges::count(atoms(), tag, &Atom::tag) != 0;
}

bool Type::mayReallyBe(Tag tag) const {
  return std::ranges::any_of(atoms(), [tag](const Atom& atom) { return atom.tag == tag && !atom.isDoubtful; });
}

bool Type::isDoubtful() const {
  return !isAny() && !atoms().empty() && std::ranges::all_of(atoms(), &Atom::isDoubtful);
}

const Atom* Type::fixedTuple() const { return is(Tag::Tuple) && single() && !single()->variadic ? single() : nullptr; }

bool isSameVariant(const Atom& left, const Atom& right) { return variantKey(left) == variantKey(right); }

ir::Type toIr(Type type) {
  ir::Type result = type.isAny() ? ir::Type::any() : ir::Type();
  for (const Atom& atom : type.atoms()) result = result | atom.tag;
  return result;
}

Type Types::intern(Type::Data data) {
  if (!data.any && !data.error && data.atoms.empty()) return {};
  return Type(&*types_.insert(std::move(data)).first);
}

Type Types::of(Tag tag) {
  Type& type = byTag_[static_cast<std::size_t>(tag)];
  if (type.isNever()) {
    const bool needsIdentity = tag == Tag::Function || tag == Tag::Class || tag == Tag::Instance;
    type = needsIdentity ? any() : tag == Tag::Tuple ? variadicTuple(any()) : of(Atom{tag});
  }
  return type;
}

Type Types::instanceOf(const Class& type) {
  if (type.tag != Tag::Tuple) return of({.tag = type.tag, .type = &type});
  return of({.tag = type.tag, .type = &type, .items = {any()}, .variadic = true});
}

Type Types::limitDepth(Type type, int depth) {
  if (type.isAny() || !type.mayBe(Tag::Tuple)) return type;
  if (depth == kDeepestTuple) return join(type, any());
  Type::Data data = *type.data_;
  for (Atom& atom : data.atoms) {
    for (Type& item : atom.items) item = limitDepth(item, depth + 1);
  }
  return intern(std::move(data));
}

Type Types::tuple(std::vector<Type> items) {
  if (items.size() <= kLongestFixedTuple) return limitDepth(of(Atom{.tag = Tag::Tuple, .items = std::move(items)}), 0);
  Type item;
  for (const Type each : items) item = join(item, each);
  return variadicTuple(item);
}

Type Types::variadicTuple(Type item) {
  return limitDepth(of(Atom{.tag = Tag::Tuple, .items = {item}, .variadic = true}), 0);
}

Atom Types::mergeTuples(const Atom& left, const Atom& right) {
  Atom merged = left;
  if (!left.isMixed && !right.isMixed && left.variadic == right.variadic && left.items.size() == right.items.size()) {
    for (std::size_t index = 0; index < left.items.size(); ++index)
      merged.items[index] = join(left.items[index], right.items[index]);
    return merged;
  }
  Type item;
  for (const Atom* side : {&left, &right}) {
    for (const Type each : side->items) item = join(item, each);
  }
  // Which item has which type is lost here, and the program is not to blame for that.
  if (variants(item).size() > 1) item = doubt(item);
  return {.tag = Tag::Tuple, .type = left.type, .items = {item}, .variadic = true, .isMixed = true};
}

Type Types::merge(Type left, Type right) {
  Type::Data data{.any = left.isAny() || right.isAny(), .atoms = left.data_->atoms};
  for (const Atom& atom : right.atoms()) {
    const auto place = std::ranges::lower_bound(data.atoms, sortKey(atom), {}, sortKey);
    if (place == data.atoms.end() || sortKey(*place) != sortKey(atom)) {
      data.atoms.insert(place, atom);
    } else {
      const bool isDoubtful = place->isDoubtful && atom.isDoubtful;
      if (atom.tag == Tag::Tuple) *place = mergeTuples(*place, atom);
      place->isDoubtful = isDoubtful;
    }
  }
  data.any = data.any || data.atoms.size() > kWidestUnion;
  if (data.any) std::erase_if(data.atoms, [](const Atom& atom) { return atom.tag != Tag::Unbound; });
  return intern(std::move(data));
}

Type Types::join(Type left, Type right) {
  if (left == right || right.isNever()) return left;
  if (left.isNever() || left.isError()) return right;
  if (right.isError()) return left;
  if (const auto known = joins_.find({left, right}); known != joins_.end()) return known->second;
  const Type joined = joins_[{left, right}] = merge(left, right);
  if (joined.isAny()) {
    escape(left);
    escape(right);
  }
  return joined;
}

Type Types::filter(Type type, const std::function<bool(const Atom&)>& keep) {
  if (std::ranges::all_of(type.atoms(), keep)) return type;
  Type::Data data = *type.data_;
  std::erase_if(data.atoms, std::not_fn(keep));
  return intern(std::move(data));
}

Type Types::without(Type type, Tag tag) {
  return filter(type, [tag](const Atom& atom) { return atom.tag != tag; });
}

Type Types::doubt(Type type, const std::function<bool(const Atom&)>& which) {
  if (std::ranges::none_of(type.atoms(), which)) return type;
  Type::Data data = *type.data_;
  for (Atom& atom : data.atoms) atom.isDoubtful = atom.isDoubtful || which(atom);
  return intern(std::move(data));
}

Type Types::doubt(Type type) {
  return doubt(type, [](const Atom&) { return true; });
}

Type Types::doubtNone(Type type) {
  return doubt(type, [](const Atom& atom) { return atom.tag == Tag::None; });
}

std::vector<Type> Types::variants(Type type) {
  if (type.single()) return {type};
  std::vector<Type> parts;
  const auto atoms = type.atoms();
  for (auto first = atoms.begin(); first != atoms.end();) {
    const auto last =
        std::find_if(first, atoms.end(), [&](const Atom& atom) { return variantKey(atom) != variantKey(*first); });
    parts.push_back(intern({.atoms = {std::exchange(first, last), last}}));
  }
  return parts;
}

// A call that is already in the chain adds nothing, so recursion makes finitely many contexts.
const Context* Types::context(const Context* parent, const lang::Node* call) {
  for (const Context* outer = parent; outer; outer = outer->parent) {
    if (outer->call == call) return outer;
  }
  return &contexts_.try_emplace({parent, call}, Context{parent, call}).first->second;
}

Site* Types::site(const void* maker, const Context* context, Tag tag, const Class* type) {
  return &sites_.try_emplace({maker, context, tag, type, generation_}, Site{sites_.size(), context, generation_})
              .first->second;
}

Cell& Types::cellOf(Site& site, std::size_t index) {
  while (site.cells.size() <= index) site.cells.push_back({site.escaped ? any() : Type(), {}, site.generation});
  return site.cells[index];
}

Type Types::read(Cell& cell, Instance* reader) {
  if (cell.generation < 0) cell.generation = generation_;
  if (reader && cell.generation == generation_ && std::ranges::count(cell.readers, reader) == 0)
    cell.readers.push_back(reader);
  return cell.type;
}

Type Types::contents(Type container, std::size_t index, Instance* reader) {
  Type type = container.isAny() ? any() : Type();
  for (const Atom& atom : container.atoms()) {
    for (const Type item : atom.items) type = join(type, item);
    if (atom.tag != Tag::Tuple) type = join(type, atom.site ? read(cellOf(*atom.site, index), reader) : any());
  }
  return type;
}

void Types::write(Cell& cell, Type type) {
  if (cell.generation < 0) cell.generation = generation_;
  if (cell.generation != generation_) return escape(type);
  // Joining can make objects escape, and so write to this very cell.
  for (Type joined = join(cell.type, type); joined != cell.type; joined = join(cell.type, type)) {
    cell.type = join(cell.type, joined);
    wake(cell);
  }
}

void Types::wake(Cell& cell) {
  for (Instance* reader : std::exchange(cell.readers, {})) requeue(*reader);
}

void Types::store(Type container, std::size_t index, Type type) {
  if (container.isAny()) escape(type);
  for (const Atom& atom : container.atoms()) {
    atom.site ? write(cellOf(*atom.site, index), type) : escape(type);
    if (atom.site && atom.tag == Tag::Dict && index == kValues) write(cellOf(*atom.site, kUnkeyedValues), type);
  }
}

Type Types::readKeyed(Type dictionary, std::string_view key, Instance* reader) {
  Type type = contents(dictionary, kUnkeyedValues, reader);
  for (const Atom& atom : dictionary.atoms()) {
    if (!atom.site) continue;
    const auto found = atom.site->keyed.find(key);
    type = join(type, read(found == atom.site->keyed.end() ? atom.site->keys : found->second, reader));
  }
  return type;
}

void Types::storeKeyed(Type dictionary, std::string_view key, Type value) {
  store(dictionary, kKeys, of(Tag::Str));
  for (const Atom& atom : dictionary.atoms()) {
    Site* const site = atom.site;
    if (!site || (site->keyed.size() == kMostConstantKeys && !site->keyed.contains(key))) {
      store(of(atom), kValues, value);
      continue;
    }
    const auto [entry, isNew] = site->keyed.try_emplace(std::string(key), Cell{.generation = site->generation});
    if (isNew) wake(site->keys);
    write(entry->second, value);
    write(cellOf(*site, kValues), value);
  }
}

void Types::storeEntries(Type dictionary, Type source, Instance* reader) {
  store(dictionary, kKeys, contents(source, kKeys, reader));
  store(dictionary, kValues, contents(source, kUnkeyedValues, reader));
  for (const Atom& atom : source.atoms()) {
    if (!atom.site) continue;
    read(atom.site->keys, reader);
    for (auto& [key, cell] : atom.site->keyed) storeKeyed(dictionary, key, read(cell, reader));
  }
}

void Types::escape(Type type) {
  for (const Atom& atom : type.atoms()) {
    for (const Type item : atom.items) escape(item);
    if (atom.type || atom.function) onEscape(atom);
    if (!atom.site || atom.site->generation != generation_ || std::exchange(atom.site->escaped, true)) continue;
    // NOLINTNEXTLINE(modernize-loop-convert): a write can add cells.
    for (std::size_t index = 0; index < atom.site->cells.size(); ++index) write(atom.site->cells[index], any());
  }
}

bool Types::reaches(Type type, const std::function<bool(const Site&)>& test) {
  return std::ranges::any_of(type.atoms(), [&](const Atom& atom) {
    return (atom.site && test(*atom.site)) ||
           std::ranges::any_of(atom.items, [&](Type item) { return reaches(item, test); });
  });
}

std::string Types::describe(std::span<const Atom> variant, int depth) {
  const Atom& atom = variant.front();
  const std::string_view name = rt::tagName(atom.tag);
  const auto held = [&](std::size_t index) {
    std::vector<std::string> names;
    for (const Atom& each : variant) {
      std::string text = describe(contents(of(each), index, nullptr), depth + 1);
      if (std::ranges::count(names, text) == 0) names.push_back(std::move(text));
    }
    return fmt::format("{}", fmt::join(names, " | "));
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
    case Tag::Dict: return fmt::format("dict[{}, {}]", held(0), held(1));
    case Tag::Tuple: {
      if (atom.type) return atom.type->name;
      std::vector<std::string> items;
      items.reserve(atom.items.size());
      for (const Type item : atom.items) items.push_back(describe(item, depth + 1));
      return fmt::format("tuple[{}{}]", fmt::join(items, ", "), atom.variadic ? ", ..." : items.empty() ? "()" : "");
    }
    default: return std::string(name);
  }
}

std::string Types::describe(Type type, int depth) {
  if (!type.hasValues() || type.isAny()) return type.isNever() ? "Never" : type.isError() ? "Error" : "Any";
  if (depth == kDeepestDescription) return "...";
  std::vector<std::string> names;
  for (const Type variant : variants(type)) names.push_back(describe(variant.atoms(), depth));
  std::ranges::stable_partition(names, [](const std::string& name) { return name != "None" && name != "Unbound"; });
  return fmt::format("{}", fmt::join(names, " | "));
}

}  // namespace taper::frontend
