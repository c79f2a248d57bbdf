// A program whose main module arrives one input at a time.
//
// Every variable of that module holds Any, so code from earlier inputs stays valid whatever later ones store. An input
// itself is checked with the types of the values that the variables have when it starts. Functions, classes and
// imports are constants, as in a file; each input forgets all instances, so that callers see what it redefines.
#pragma once

#include "frontend/program.h"

namespace taper::frontend {

class Interactive {
 public:
  using Globals = std::function<rt::Value&(std::int64_t slot)>;

  struct Inspection {
    std::string type;
    std::vector<std::string> attributes;
    std::vector<ir::Function*> functions;  // The user's that it calls; or it and those, if it is a function.
  };

  // The program must not have been loaded. Modules are looked for beside `path`.
  Interactive(Program& program, const std::string& path, Globals globals);
  ~Interactive();

  // A function of no parameters that runs the input, or null after an error. Call `conclude` once it has run.
  ir::Function* submit(const std::string& path, std::string_view bytes, bool echoes, lang::Diagnostics& diagnostics);

  // Takes back the definitions of the statements that did not finish.
  void conclude();

  // Checks an expression and runs nothing.
  std::optional<Inspection> inspect(std::string_view expression, lang::Diagnostics& diagnostics);

  std::vector<std::string> names();
  std::vector<std::string> namesIn(std::string_view module);
  std::vector<std::string> moduleNames();

 private:
  class Inputs;
  std::unique_ptr<Inputs> inputs_;
};

}  // namespace taper::frontend
