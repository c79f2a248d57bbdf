#include "frontend/types.h"

#include <algorithm>

#include "frontend/symbols.h"

namespace taper::frontend {
namespace {

using rt::Tag;

// Past these a type keeps less detail, so that there are finitely many and each is quick to walk.
constexpr int kDeepestTuple = 6;
constexpr std::size_t kLargestTuple = 4096;
constexpr std::size_t kLongestFixedTuple = 32;
constexpr std::size_t kWidestUnion = 256;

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
  data.tupleDepth = 0;
  data.size = data.atoms.size();
  for (const Atom& atom : data.atoms) {
    if (atom.tag == Tag::Tuple) data.tupleDepth = std::max(data.tupleDepth, 1);
    for (const Type item : atom.items) {
      data.tupleDepth = std::max(data.tupleDepth, item.tupleDepth() + 1);
      data.size += item.size();
    }
  }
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
  if (type.tupleDepth() <= depth) return type;
  if (depth == 0) return join(type, any());
  Type::Data data = *type.data_;
  for (Atom& atom : data.atoms) {
    for (Type& item : atom.items) item = limitDepth(item, depth - 1);
  }
  return intern(std::move(data));
}

Type Types::limitSize(Type tuple) { return limitDepth(tuple, tuple.size() > kLargestTuple ? 1 : kDeepestTuple); }

Type Types::tuple(std::vector<Type> items) {
  if (items.size() <= kLongestFixedTuple) return limitSize(of(Atom{.tag = Tag::Tuple, .items = std::move(items)}));
  Type item;
  for (const Type each : items) item = join(item, each);
  return variadicTuple(item);
}

Type Types::variadicTuple(Type item) {
  return limitSize(of(Atom{.tag = Tag::Tuple, .items = {item}, .variadic = true}));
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

}  // namespace taper::frontend
