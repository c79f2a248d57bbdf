// Inference by forward propagation: instances are checked, and checked again whenever a cell that they read grows,
// until nothing changes. Only then do their errors count, and only for those that are still reachable.
#pragma once

#include "frontend/annotations.h"
#include "frontend/instance.h"

namespace taper::frontend {

// The piece of an interactive module that is being checked.
struct Input {
  enum class Use : std::uint8_t { Run, Echo, Inspect };

  Use use{};
  std::vector<std::pair<const Variable*, Type>> variables;  // With the types of the values that they have now.
};

class Inference {
 public:
  Inference(const Options& options, ir::Module& target);

  // Checks the instance now if it can, so that its caller sees a result at once.
  Instance& instantiate(Definition& definition, std::vector<Type> arguments, const Context* context,
                        Constants constants = {});
  Instance& instantiate(Operation operation, std::vector<Type> arguments);

  // With the types that its annotations state, and Any for the rest.
  Instance& instantiateAsDeclared(Definition& function, std::optional<Type> receiver = std::nullopt);

  // Allows for calls that checked code does not make itself. Their errors are left to be raised.
  void anticipate(Definition& definition, std::optional<Type> receiver = std::nullopt);

  // Runs to the fixed point and starts a new generation.
  void settle();

  // Makes later code check everything afresh, and so see the names that an interactive module has redefined.
  void forgetInstances(const Definition& interactive);

  void requeue(Instance& instance);
  Type typeOf(const rt::Value& constant);
  Type typeOf(rt::DispatchKey key);

  // The instances that the roots can reach, each after its first caller.
  static std::vector<Instance*> reachable(std::span<Instance* const> roots);
  void report(std::span<Instance* const> roots, lang::Diagnostics& diagnostics);

  // Adds "did you mean ...?", until so many names have been compared that nobody would read that far.
  void suggest(lang::Diagnostic& error, std::string_view name,
               const std::function<std::vector<std::string>()>& candidates);

  std::string describeSignature(const Instance& instance);

  const Options& options;
  Types types;
  Modules modules;
  Annotations annotations;
  std::optional<Input> input;  // Only in an interactive program.
  int nesting = 0;             // Of the syntax that is being checked, over all the instances on the stack.

  // Facts about the whole program. Each is Never until it holds, so that what relied on that is checked again.
  Cell hasScalarSubclass;  // So a value that is an instance of int, float, str or bytes need not have that tag.
  Cell hasFinaliser;       // So a script can tell when an object is freed.

 private:
  // The instances of one function that have the same argument types.
  struct Candidates {
    std::vector<Instance*> all;
    std::multimap<const Context*, Instance*> byContext;
  };

  Instance* choose(const Candidates& candidates, const Constants& constants, const Context* context,
                   bool splitsByCaller);
  bool suits(const Instance& instance, const Context* context, bool splitsByCaller);
  void check(Instance& instance);
  void noteEscape(const Atom& atom);
  void anticipateAll(Symbols& symbols);

  std::deque<Instance> instances_;
  std::map<std::pair<const Definition*, std::vector<Type>>, Candidates> bySignature_;
  std::map<std::pair<const Definition*, int>, std::size_t> instanceCounts_;
  std::deque<Instance*> queue_;
  std::deque<Atom> escapes_;
  std::set<const void*> escaped_;
  int depth_ = 0;

  // In this generation.
  std::size_t repeatedBytes_ = 0;  // The text of the user's functions, once for each instance after the first.
  std::size_t namesCompared_ = 0;
};

// Whether it is a variable of an embedded module that is bound once, to a class.
bool isFixedClass(const Symbol& symbol);

// True if every parameter but `self`, and the result, has an annotation.
bool isFullyAnnotated(const Definition& definition);

}  // namespace taper::frontend
