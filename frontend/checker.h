// One pass over one instance: follows the types forwards through its syntax and elaborates it into steps.
// Each construct has a check_*.cpp file. After a mistake the value is Error, which fits everywhere, so checking goes
// on and one mistake gives one message.
#pragma once

#include "frontend/emitter.h"

namespace taper::ir {
struct TypePattern;
}

namespace taper::frontend {

class Checker : Emitter {
 public:
  Checker(Inference& inference, Instance& instance);
  void run();

 private:
  using Verb = Operation::Verb;

  // Sets the node that steps and errors are attributed to, for a scope.
  class At {
   public:
    At(Checker& checker, const lang::Node& node)
        : checker_(checker),
          node_(std::exchange(checker.node_, &node)),
          span_(std::exchange(checker.span_, node.span)) {}
    At(const At&) = delete;
    At& operator=(const At&) = delete;
    ~At() {
      checker_.node_ = node_;
      checker_.span_ = span_;
    }

   private:
    Checker& checker_;
    const lang::Node* node_;
    lang::Span span_;
  };

  struct Arguments {
    Operands positional;
    std::optional<Operand> rest;  // A tuple of further positional ones, whose length is not known.
    std::vector<std::pair<std::string, Operand>> keywords;
  };

  enum class Jump : std::uint8_t { Break, Continue, Return };

  // A loop or a `finally` that a jump may have to leave.
  struct Enclosing {
    Target* exit;
    const lang::Node* loop = nullptr;
    int loopLabel = -1;
    std::function<void(Jump, const Operand&)> intercept;
  };

  // check_definition.cpp
  void checkParameters();
  void checkTopLevel();
  void finishFunction(const Operand& value);
  void checkFunctionDef(const lang::FunctionDef& node);
  void checkAnnotation(const lang::Expr* annotation);
  Operand makeFunction(Definition& function);
  void checkClassDef(const lang::ClassDef& node);
  void checkEnumMember(const Class& type, const std::string& name, Operand value, Type& common);
  void checkImport(const lang::Import& import);
  Module* importModule(const std::string& name);
  void start(Module& module);

  // check_variable.cpp
  Operand readName(const lang::Name& name);
  Operand readShadowing(Variable& variable, const Symbol& builtin);
  std::vector<std::string> visibleNames();
  Operand readSymbol(const Symbol& symbol);
  Operand readVariable(Variable& variable);
  Operand readStorage(Variable& variable, Type type);
  void writeVariable(Variable& variable, Operand value);
  void declareContents(Type container, const Declared& declared);
  void checkStored(Type container, std::size_t index, Type item);
  void bind(const lang::Node& node, const std::string& name, const Operand& value);
  Variable* variableOf(const lang::Node& node, const std::string& name);
  bool isTracked(const Variable& variable) const;
  Operand coerce(const Operand& value, const Declared& declared, bool forLibrary,
                 const std::function<std::string()>& describeRole);
  Operand convert(const Operand& value, const Declared& declared, bool forLibrary);
  void mayFail(std::string message);

  // check_statement.cpp
  Operand checkBody(const lang::Body& body);
  void checkStatement(const lang::Stmt& statement);
  void checkAssignment(const lang::Assign& assignment);
  void checkAugmented(const lang::AugmentedAssign& assignment);
  void assign(const lang::Expr& target, const Operand& value);
  void unpack(const lang::Display& targets, Operand value);
  void checkDelete(const lang::Expr& target);
  void leave(Jump jump, const Operand& value);

  // check_loop.cpp
  void loop(const lang::Node& node, const std::function<void(Target& done)>& round, const Action& otherwise);
  void repeat(const Enclosing& loop);
  void forEach(const lang::Node& node, const lang::Expr& iterable, const std::function<void(const Operand&)>& body,
               const Action& otherwise);
  void forEach(const lang::Node& node, const Operand& iterable, const std::function<void(const Operand&)>& body,
               const Action& otherwise);
  Operand resume(const Operand& generator);
  Operand checkComprehension(const lang::Comprehension& comprehension);
  void checkClauses(std::span<const lang::Clause* const> clauses, const Operand* first,
                    const std::function<void()>& element);
  Operand checkYield(const lang::Yield& yield);
  void yield(const Operand& value);

  // check_try.cpp
  void checkRaise(const lang::Raise& raise);
  void raise(Operand exception, const std::optional<Operand>& cause = std::nullopt);
  void reraise(const Operand& exception);
  void checkTry(const lang::Try& statement);
  Operand checkHandlers(std::span<const lang::Handler* const> handlers, const Operand& exception);
  void checkWith(const lang::With& with, std::size_t item);
  Operand attempt(const Action& body, const std::function<Operand(const Operand&)>& handler);
  void protect(const Action& body, const Action& cleanup);

  // check_expression.cpp
  Operand check(const lang::Expr& expression);
  Operand checkDisplay(const lang::Display& display);
  Operand collect(std::span<const lang::Expr* const> items);
  Operand makeTuple(const Operands& items);
  Operand tupleItem(const Operand& tuple, std::int64_t index);
  Operand checkSubscript(const lang::Subscript& subscript);
  Operand checkFormatString(const lang::FormatString& string);

  // check_condition.cpp
  Test test(const lang::Expr& expression);
  Test testValue(const lang::Expr& expression);
  Test testLogical(const lang::Logical& logical);
  Operand checkLogical(const lang::Logical& logical);
  std::optional<Test> testType(const lang::Expr& expression);
  Test narrow(const lang::Expr& subject, const Operand& truth, Type whenTrue, Type whenFalse);
  Operand truthOf(const Operand& value);
  Operand isInstance(const Operand& value, const Operand& classes, Type* whenTrue = nullptr, Type* whenFalse = nullptr);

  // check_dispatch.cpp
  Operand perform(const Operation& operation, Operands operands);
  Operand performOnKnown(const Operation& operation, const Operands& operands);
  Operand performDynamically(const Operation& operation, Operands operands);
  Operand switchOn(const Operand& value, const std::function<Operand(const Operand&)>& arm);
  Operand method(std::string_view name, Operands operands) {
    return perform({Verb::Method, std::string(name)}, std::move(operands));
  }
  Operand performCall(Operation operation, const Operand& subject, const Arguments& arguments);

  // check_operator.cpp
  Operand checkUnary(const lang::Unary& unary);
  Operand checkBinary(const lang::Binary& binary);
  Operand checkComparisons(const lang::Compare& compare, std::size_t index, const Operand& left);
  Operand compare(lang::CompareOp op, const Operand& left, const Operand& right);
  Operand binary(const Operation& operation, const Operand& left, const Operand& right);
  Operand richCompare(const std::string& symbol, const Operand& left, const Operand& right);
  Operand tryOperator(const std::string& name, const Operand& self, const Operand& other, const Action& otherwise);
  Operand tryBothWays(const std::string& name, const Operand& left, const std::string& reflection, const Operand& right,
                      bool rightFirst, const Action& otherwise);
  Operand truthOfKnown(const Operand& value);

  // check_attribute.cpp
  Operand getAttribute(const Operand& object, const std::string& name);
  Operand getMember(const Operand& object, const Symbol& member);
  Operand readSlot(const Operand& object, std::size_t slot, const std::string& name);
  Operand setAttribute(const Operand& object, const std::string& name, const Operand& value);
  Operand callMethod(const Operand& object, const std::string& name, Arguments arguments);
  Operand callMember(const Operand& object, const Symbol& member, Arguments arguments);
  bool hasAttribute(const Atom& atom, const std::string& name);
  Operand testAttribute(const Operand& object, const std::string& name);
  Operand rawSlot(const Operand& object, std::size_t slot);
  Operand missingAttribute(const Operand& object, const std::string& name);
  Operand classOf(const Operand& value);
  std::optional<Operand> enumValue(const Operand& value);

  // check_call.cpp
  Operand checkCall(const lang::Call& call);
  static bool hasPlainArguments(const lang::Call& call);  // No keywords and no stars.
  Arguments checkArguments(const lang::Call& call);
  Operand checkSuperCall(const lang::Call& call);
  Operand callKnown(const Operand& callee, Arguments arguments);
  Operand callDefinition(Definition& function, const Arguments& arguments, const Operand* closure = nullptr);
  Operand callInstance(Definition& function, Operands operands);
  Operand callLibrary(std::string_view name, Operands operands);
  Operand construct(const Class& type, Arguments arguments);
  Operand allocate(const Class& type);

  // check_arguments.cpp
  std::optional<Operands> bindArguments(Definition& function, const Arguments& arguments, const Operand* closure);
  bool bindKeywords(Definition& function, const Arguments& arguments, std::vector<std::optional<Operand>>& bound);
  void bindRest(Definition& function, const Arguments& arguments, const Operand* closure,
                std::vector<std::optional<Operand>>& bound);
  Operand defaultOf(Definition& function, const lang::Parameter& parameter, const Operand* closure);
  Operand capture(const Operand& closure, std::size_t index);

  // check_primitive.cpp
  class Bindings;
  Operand primitive(std::string_view name, Operands operands);
  Operand admit(const Operand& operand, const ir::TypePattern& pattern, std::string_view name);
  bool holdsFloats(Type container);
  Operand callIntrinsic(std::string_view name, const Operands& operands);

  Definition* definition_;
  Module* module_;
  Annotations& annotations_;
  const lang::Node* node_ = nullptr;
  bool isStrict_ = false;         // What may fail is an error here.
  const Class* class_ = nullptr;  // The one whose body is being checked.
  std::map<const Variable*, Operand> boxes_;
  std::vector<int> writeCounts_;
  std::set<std::size_t>
      assignedInWith_;  // Unassigned only if a context manager swallows an exception, which is no error.
  std::vector<Enclosing> enclosing_;
  std::vector<Flow*> handlerFlows_;  // Of the enclosing `try` bodies: any assignment may be the last before a raise.
  Operands handling_;                // The exceptions of the enclosing `except` clauses.
};

}  // namespace taper::frontend
