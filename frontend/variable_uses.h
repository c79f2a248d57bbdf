// Where an instance's steps read and write its variables, so that lowering carries a variable only as far as it is
// needed. Otherwise each exit of a region would pass on every variable that is assigned anywhere inside.
#pragma once

#include <optional>
#include <unordered_map>

#include "frontend/instance.h"

namespace taper::frontend {

class VariableUses {
 public:
  explicit VariableUses(const Instance& instance);

  bool isRead(std::size_t variable) const { return uses_[variable].lastRead >= 0; }

  // The variables that a region assigns and that may be read once it has ended or started again, in order.
  const std::vector<std::size_t>& outputsOf(const Steps& region) const { return regions_.at(&region).outputs; }

  // The rest of those that its own steps assign, or that are outputs of their regions.
  const std::vector<std::size_t>& localsOf(const Steps& region) const { return regions_.at(&region).locals; }

 private:
  // Reads are numbered in the order in which they are written.
  struct Uses {
    bool isSeen = false;
    const Steps* home = nullptr;  // The region whose own step assigns it before any other use.
    int lastRead = -1;
  };

  struct Region {
    int begin = 0;
    int end = 0;
    std::vector<std::size_t> outputs;
    std::vector<std::size_t> locals;
  };

  void number(const Steps& steps);
  const std::vector<std::size_t>& findOutputs(const Steps& steps, std::optional<int> loopBegin);

  std::vector<Uses> uses_;
  std::unordered_map<const Steps*, Region> regions_;
  int count_ = 0;
};

}  // namespace taper::frontend
