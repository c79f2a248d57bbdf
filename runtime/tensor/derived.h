// Keeps what has been computed from weights, such as a packed matrix, until one of them is written to or freed.
// The table is the process's, so every region and thread that derives the same thing shares one copy.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/tensor/storage.h"

namespace taper::rt {

// One way to derive a tensor from others.
struct Recipe {
  // Equal descriptions give the same recipe, which lives as long as the process.
  static Recipe& described(const std::string& description);

  std::atomic<std::int64_t> wasted = 0;  // Results that were dropped before they had repaid their making.
};

struct Derivation {
  struct Source {
    auto operator<=>(const Source&) const = default;

    std::uint64_t stamp;
    std::int64_t offset;
  };

  auto operator<=>(const Derivation&) const = default;

  Recipe* recipe;
  std::vector<Source> sources;
};

std::optional<Storage> findDerived(const Derivation& derivation);
void keepDerived(const Derivation& derivation, Storage result);
void forgetDerived(std::uint64_t stamp);

}  // namespace taper::rt
