// Converts the values of one call, between the public form and the running machine's. Failures are rt::Errors.
#pragma once

#include "interpreter/machine.h"
#include "runtime/tensor/storage.h"
#include "taper/value.h"

namespace taper::frontend {
struct Class;
}

namespace taper::api {

class Instance;

class Crossing {
 public:
  // With no instance, only data can cross.
  Crossing(interpreter::Machine& machine, Instance* instance) : machine_(machine), instance_(instance) {}
  Crossing(const Crossing&) = delete;
  Crossing& operator=(const Crossing&) = delete;

  rt::Value in(const Value& value);
  Value out(const rt::Value& value);

  // Copies what the script still has of the buffers that the caller has only lent.
  void endLoans();

 private:
  std::vector<rt::Value> allIn(const List& items);
  List allOut(const std::vector<rt::Value>& items);
  rt::Value recordIn(const Record& record);
  const frontend::Class& classFor(const Record& record);
  Value instanceOut(const rt::Value& value);

  interpreter::Machine& machine_;
  Instance* instance_;
  std::vector<rt::Storage> loans_;
};

}  // namespace taper::api
