// Sites and their cells: what is stored in them, who reads them, and what happens when they escape.
#include <algorithm>

#include "frontend/types.h"

namespace taper::frontend {
namespace {

using rt::Tag;

constexpr std::size_t kMostConstantKeys = 64;

}  // namespace

// A call that is already in the chain adds nothing, so recursion makes finitely many contexts.
const Context* Types::context(const Context* parent, const lang::Node* call) {
  for (const Context* outer = parent; outer; outer = outer->parent) {
    if (outer->call == call) return outer;
  }
  return &contexts_.try_emplace({parent, call}, Context{parent, call, parent ? parent->depth + 1 : 0}).first->second;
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
  // A reader that is listed twice is still queued once.
  if (reader && cell.generation == generation_ && (cell.readers.empty() || cell.readers.back() != reader))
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
    // The writes make further objects escape. Those wait their turn, because a chain of them may be of any length.
    escaping_.push_back(atom.site);
    if (escaping_.size() > 1) continue;
    for (; !escaping_.empty(); escaping_.pop_front()) {
      std::deque<Cell>& cells = escaping_.front()->cells;
      // NOLINTNEXTLINE(modernize-loop-convert): a write can add cells.
      for (std::size_t index = 0; index < cells.size(); ++index) write(cells[index], any());
    }
  }
}

bool Types::reaches(Type type, const std::function<bool(const Site&)>& test) {
  return std::ranges::any_of(type.atoms(), [&](const Atom& atom) {
    return (atom.site && test(*atom.site)) ||
           std::ranges::any_of(atom.items, [&](Type item) { return reaches(item, test); });
  });
}

}  // namespace taper::frontend
