// The reader's side of what a pickle may name. Private to the reader.
#pragma once

#include "archive/pickle/reader.h"
#include "runtime/error.h"

namespace taper::rt {
class Dict;
}

namespace taper::archive::pickle {

// Thrown for what is wrong with a pickle. The problem is worded to follow the pickle's name.
struct Refusal {
  std::string problem;
  rt::ErrorKind kind = rt::ErrorKind::RuntimeError;
};

template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Refusal{fmt::format(format, std::forward<Arguments>(arguments)...)};
}

// Turns whatever `action` raises into this problem.
template <typename Action>
auto refusing(std::string_view problem, const Action& action) {
  try {
    return action();
  } catch (const rt::Error&) {
    refuse("{}", problem);
  }
}

// A name, a storage and a tuple that holds either are only steps towards a value. `plain` refuses them.
rt::Value globalNamed(std::string name);
rt::Value tupleOf(std::vector<rt::Value> items);
rt::Value plain(const rt::Value& value);

// Refuses a key whose hash could take long.
void insert(rt::Dict& table, const rt::Value& key, const rt::Value& value);

class Callables {
 public:
  Callables(const Storages& storages, Objects& objects) : storages_(storages), objects_(objects) {}

  rt::Value call(const rt::Value& callee, const rt::Value& arguments);
  rt::Value allocate(const rt::Value& type);
  rt::Value storage(const rt::Value& persistentId);

 private:
  const Storages& storages_;
  Objects& objects_;
};

}  // namespace taper::archive::pickle
