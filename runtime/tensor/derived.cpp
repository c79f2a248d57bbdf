#include "runtime/tensor/derived.h"

#include <map>
#include <mutex>
#include <set>

namespace taper::rt {
namespace {

constexpr std::int64_t kUsesThatRepay = 3;

struct Table {
  struct Entry {
    Storage result;
    std::int64_t uses = 0;
  };

  // Never destroyed, since storage may be freed at any point of the process's exit.
  static Table& get() {
    static Table& table = *new Table;
    return table;
  }

  std::mutex mutex;
  std::map<std::string, Recipe> recipes;
  std::map<Derivation, Entry> entries;
  std::map<std::uint64_t, std::set<const Derivation*>> byStamp;
};

}  // namespace

Recipe& Recipe::described(const std::string& description) {
  Table& table = Table::get();
  const std::scoped_lock lock(table.mutex);
  return table.recipes[description];
}

std::optional<Storage> findDerived(const Derivation& derivation) {
  Table& table = Table::get();
  const std::scoped_lock lock(table.mutex);
  const auto found = table.entries.find(derivation);
  if (found == table.entries.end()) return std::nullopt;
  ++found->second.uses;
  return found->second.result;
}

void keepDerived(const Derivation& derivation, Storage result) {
  Table& table = Table::get();
  Table::Entry entry{std::move(result)};
  const std::scoped_lock lock(table.mutex);
  const Derivation& key = table.entries.try_emplace(derivation, std::move(entry)).first->first;
  for (const Derivation::Source& source : key.sources) table.byStamp[source.stamp].insert(&key);
}

void forgetDerived(std::uint64_t stamp) {
  Table& table = Table::get();
  // Freeing a result may forget more, so these outlive the lock.
  std::map<Derivation, Table::Entry> dropped;
  const std::scoped_lock lock(table.mutex);
  const auto users = table.byStamp.extract(stamp);
  if (users.empty()) return;
  for (const Derivation* key : users.mapped()) {
    for (const Derivation::Source& source : key->sources) {
      const auto others = table.byStamp.find(source.stamp);
      if (others == table.byStamp.end()) continue;
      others->second.erase(key);
      if (others->second.empty()) table.byStamp.erase(others);
    }
    if (dropped.insert(table.entries.extract(*key)).position->second.uses < kUsesThatRepay) ++key->recipe->wasted;
  }
}

}  // namespace taper::rt
