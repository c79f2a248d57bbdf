// The checker makes an instance of a function for each set of argument types, and many differ only in what the IR
// leaves out, such as where an object was made. Those share one unit.
#pragma once

#include <map>
#include <set>

#include "interpreter/bytecode.h"

namespace taper::jit::native {

class Twins {
 public:
  // The first code asked about that does just what this does.
  interpreter::Code& firstOf(interpreter::Code& code);

 private:
  using Pair = std::pair<const interpreter::Code*, const interpreter::Code*>;

  // `assumed` has the pairs that are already being compared, which recursion comes back to.
  bool areAlike(interpreter::Code& a, interpreter::Code& b, std::set<Pair>& assumed) const;

  std::unordered_map<const interpreter::Code*, interpreter::Code*> firsts_;
  std::multimap<std::pair<std::string_view, std::size_t>, interpreter::Code*> distinct_;
};

}  // namespace taper::jit::native
