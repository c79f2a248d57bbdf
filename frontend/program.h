// A program: a main file and everything that it reaches. This is the front end's whole public face.
// `load` parses and checks; function bodies are lowered to IR when the linker is first asked for them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/value.h"

namespace taper::lang {
class Diagnostics;
}
namespace taper::ir {
struct Function;
class Linker;
}  // namespace taper::ir

namespace taper::frontend {

struct Options {
  // The text of a standard module's file, such as "torch/__init__.ts".
  std::function<std::optional<std::string_view>(std::string_view path)> findStandardSource;
  std::vector<std::string> standardModules;
  std::vector<std::string> importPaths;  // Searched after the main file's folder.
  bool slicesMain = false;               // Keep only what the main file's last statement needs of its top level.
  bool strict = false;                   // Report what may fail everywhere in the user's code.
  std::string mainName = "__main__";
  bool embedsMain = false;  // The main file's names will be used from outside, once its top level has run.
};

class Inference;

// Of the program that a linker belongs to, for saving and restoring its state.
Inference& inferenceOf(ir::Linker& linker);

class Program {
 public:
  explicit Program(Options options);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  // Checks the main file, whose undecoded content is `bytes`. False if it reported an error.
  // The diagnostics point into source files that the program owns.
  bool load(const std::string& path, std::string_view bytes, lang::Diagnostics& diagnostics);

  // Runs the main file's top level; it has no parameters.
  ir::Function& main();

  // A function that calls the main file's `name`, or null after an error. Its parameters are `mainModule()` and then
  // positional arguments of these tags.
  ir::Function* entry(std::string_view name, std::span<const rt::Tag> arguments, lang::Diagnostics& diagnostics);

  rt::Value mainModule() const;
  ir::Linker& linker();

  // Every reachable instance of the user's own functions, lowered, in order of discovery.
  std::vector<ir::Function*> userFunctions();

  // What inference found: the signature and variables of each of those instances.
  std::string describeTypes();

 private:
  friend class Interactive;
  friend Inference& inferenceOf(ir::Linker& linker);
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace taper::frontend
