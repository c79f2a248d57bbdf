// An integer that is linear in the loop variables. Every index and address in a kernel is one, which is what makes
// strides, bounds and dependences plain arithmetic.
#pragma once

#include <cstdint>
#include <map>

namespace taper::fuser {

using Variable = int;
using VariableSet = std::uint64_t;
inline constexpr Variable kMostVariables = 64;

constexpr VariableSet setOf(Variable variable) { return VariableSet{1} << static_cast<unsigned>(variable); }

struct Affine {
  static Affine of(Variable variable) { return {0, {{variable, 1}}}; }

  std::int64_t coefficient(Variable variable) const {
    const auto found = terms.find(variable);
    return found == terms.end() ? 0 : found->second;
  }

  VariableSet variables() const {
    VariableSet set = 0;
    for (const auto& term : terms) set |= setOf(term.first);
    return set;
  }

  // Adds `other * factor`, where the factor is not negative.
  void add(const Affine& other, std::int64_t factor) {
    if (factor == 0) return;
    constant += other.constant * factor;
    for (const auto& [variable, weight] : other.terms) terms[variable] += weight * factor;
  }

  auto operator<=>(const Affine&) const = default;

  std::int64_t constant = 0;
  std::map<Variable, std::int64_t> terms;  // Each coefficient is positive.
};

}  // namespace taper::fuser
