// An instance is a function with the types of its arguments, and the result of checking it.
//
// Checking elaborates the syntax into steps: every operator, attribute and call is resolved, and every value has a
// type. Steps are the forms of the IR plus reads and writes of variables, so lowering only has to build SSA.
#pragma once

#include "frontend/flow.h"
#include "frontend/symbols.h"
#include "ir/graph.h"

namespace taper::frontend {

// A step's result or a constant. Its type may be narrower than the step's, where a test has shown more.
struct Operand {
  bool isConstant() const { return temporary < 0; }

  Operand as(Type narrower) const {
    Operand copy = *this;
    copy.type = narrower;
    return copy;
  }

  Type type;
  int temporary = -1;
  rt::Value constant;
  bool isLenient = false;  // Its type joins all that any code stores there, so what may fail is checked as it runs.
  lang::Span span;
  const Declared* declared = nullptr;  // Of the variable or attribute that it was read from.
};

struct Step;
using Steps = std::vector<Step>;

struct Step {
  enum class Kind : std::uint8_t { Operation, Read, Write };

  Kind kind = Kind::Operation;
  const ir::OpDef* op = nullptr;
  std::vector<Operand> operands;
  std::vector<Steps> regions;
  lang::Span span;
  Type type;
  int result = -1;

  std::size_t variable = 0;  // Of a read or write.
  int label = -1;            // Of a step with regions, or the one that an exit names.
  int caught = -1;           // Of `try`: the temporary for its exception.
  Flow head;                 // Of `loop`.
  Instance* callee = nullptr;
  rt::Value attribute;
  ir::Type tested;
};

// What a `dynamic` node does once the types of its operands are known.
struct Operation {
  // Store and Discard are Set and Delete as `object` does them: without a class's own hooks, and even if it is frozen.
  enum class Verb : std::uint8_t {
    Call,
    Method,
    Get,
    Set,
    Store,
    Delete,
    Discard,
    HasAttribute,
    Intrinsic,
    Truth,
    Relation,  // An intrinsic of two operands.
    Binary,
    InPlace,
    Compare
  };

  static std::string_view nameOf(Verb verb);
  static Operation decode(const rt::Value& attribute);
  rt::Value encode() const;

  // How many of the first operands it needs to know the classes of.
  std::size_t dispatchedOperands() const { return verb >= Verb::Relation ? 2 : 1; }

  Verb verb{};
  std::string name;                   // Of a method, attribute or intrinsic, or an operator's spelling.
  std::vector<std::string> keywords;  // Those of the last operands. "*" and "**" mark a tuple and a dictionary of more.
};

// The arguments that an instance knows the values of, by the index of their parameter.
using Constants = std::map<std::size_t, rt::Value>;

struct Instance {
  struct Call {
    Instance* callee;
    lang::Span span;
    bool isSpeculative;
  };

  Definition* definition = nullptr;  // Null for the body of a dynamic operation.
  std::optional<Operation> operation;
  std::vector<Type> arguments;
  Constants constants;
  const Context* context = nullptr;
  int generation = 0;
  Cell result;
  Type generator;  // If it is one: what a call gives. `result` is then unused.

  bool isQueued = true;
  bool isBeingChecked = false;
  int checks = 0;
  std::map<const lang::Node*, Flow> loopHeads;

  // From its latest check.
  Steps steps;
  int temporaries = 0;  // The arguments are the first.
  std::vector<std::pair<const Variable*, Type>> assignments;
  std::size_t namedVariables = 0;
  std::vector<bool> hiddenAreCursors;  // The checker's own variables follow the named ones.
  std::vector<Call> calls;
  std::vector<lang::Diagnostic> errors;

  ir::Function* function = nullptr;
};

}  // namespace taper::frontend
