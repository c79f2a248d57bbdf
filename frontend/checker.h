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
          span_(std::exchange(checker.span_, node.span)) {
      ++checker.inference_.nesting;
    }
    At(const At&) = delete;
    At& operator=(const At&) = delete;
    ~At() {
      --checker_.inference_.nesting;
      checker_.node_ = node_;
      checker_.span_ = span_;
    }

   private:
    Checker& checker_;
    const lang::Node* node_;
    lang::Span span_;
  };

  struct Arguments {
    bool isPositional() const { return !rest && !options && keywords.empty(); }

    Operands positional;
    std::optional<Operand> rest;  // A tuple of further positional ones, whose length is not known.
    std::vector<std::pair<std::string, Operand>> keywords;
    std::optional<Operand> options;  // A dictionary of further keywords.
  };

  // The parts of a type that pass a test, and that fail it.
  struct Split {
    Type yes;
    Type no;
  };

  struct ClassBody {
    const Class& type;
    Operand value;
    std::size_t outside;  // How many of the enclosing loops are outside it, where no jump may go.
    std::set<std::string> assigned;
    Type enumValues;
  };

  enum class Jump : std::uint8_t { Break, Continue, Return };

  // A loop or a `finally` that a jump may have to leave.
  struct Enclosing {
    Target* exit;
    const lang::Node* loop = nullptr;
    int loopLabel = -1;
    std::function<void(Jump, const Operand&)> intercept;
    std::optional<Operand> generator;  // That a loop draws from.
    bool hasWidened = false;           // Whether this round changed the types at a loop's head.
  };

  // check_definition.cpp
  void checkParameters();
  void checkTopLevel();
  void finishFunction(const Operand& value);
  void checkFunctionDef(const lang::FunctionDef& node);
  Operand makeFunction(Definition& function);
  void keepAlive(const Variable& variable);
  void keepFrameAlive();
  void keepGeneratorsAlive();

  // check_import.cpp
  void checkImport(const lang::Import& import);
  Module* importModule(const std::string& name);
  Operand importName(Module& source, const std::string& name);
  Operand failImport(std::string_view exception, const std::string& message);
  void start(Module& module);

  // check_class.cpp
  void checkClassDef(const lang::ClassDef& node);
  std::optional<Operand> checkClassCall(const lang::Call& call, const Symbol& callee);
  const Class* declaredClass(const lang::ClassDef& node, const Operands& bases);
  Operand defineClass(const lang::ClassDef& node, const Operands& bases);
  void checkClassStatement(const lang::Stmt& statement);
  void checkEnumMember(const std::string& name, Operand value);
  void bindMember(const std::string& name, const Operand& value);

  // check_variable.cpp
  Operand readName(const lang::Name& name);
  Operand undefinedName(const std::string& name);
  void explainUndefined(lang::Diagnostic& error, const std::string& name);
  Operand readShadowing(Variable& variable, const Symbol& builtin);
  std::vector<std::string> visibleNames();
  Operand readSymbol(const Symbol& symbol);
  Operand readVariable(Variable& variable);
  Operand readStorage(Variable& variable, Type type);
  void writeVariable(Variable& variable, Operand value);
  void bind(const lang::Node& node, const std::string& name, const Operand& value);
  Variable* variableOf(const lang::Node& node, const std::string& name);
  bool isTracked(const Variable& variable) const;

  // check_annotation.cpp
  void checkAnnotation(const lang::Expr* annotation);
  Operand fitDeclaration(const Operand& value, const lang::Expr* annotation, const std::string& role);
  void declareContents(Type container, const Declared& declared);
  Type checkStored(Type container, std::size_t index, Type item);
  Operand castAny(const Operand& value, Type expected);
  Operand coerceAny(const Operand& value, const Declared& declared, bool forLibrary);
  Operand coerce(const Operand& value, const Declared& declared, bool forLibrary,
                 const std::function<std::string()>& describeRole);
  void suggestConversion(Type given, const Declared& declared);
  Operand convert(const Operand& value, const Declared& declared, bool forLibrary);
  void mayFail(std::string message);

  // check_statement.cpp
  Operand checkBody(const lang::Body& body);
  void checkStatement(const lang::Stmt& statement);
  void checkEvaluated(const lang::Expr& expression);
  void checkAssignment(const lang::Assign& assignment);
  void checkAugmented(const lang::AugmentedAssign& assignment);
  void assign(const lang::Expr& target, const Operand& value);
  void unpack(const lang::Display& targets, Operand value);
  void checkDelete(const lang::Expr& target);
  void leave(Jump jump, const Operand& value);

  // check_match.cpp
  class Matcher;
  void checkMatch(const lang::Match& statement);

  // check_loop.cpp
  void loop(const lang::Node& node, const std::function<void(Target& done)>& round, const Action& otherwise);
  void repeat(Enclosing& loop);
  void forgetTypes(Flow& head, std::span<const std::size_t> variables);
  void forEach(const lang::Node& node, const lang::Expr& iterable, const std::function<void(const Operand&)>& body,
               const Action& otherwise);
  void forEach(const lang::Node& node, const Operand& iterable, const std::function<void(const Operand&)>& body,
               const Action& otherwise);
  Operand resume(const Operand& generator);
  Operand generatorResult(const Operand& generator);
  Operand checkComprehension(const lang::Comprehension& comprehension);
  void checkClauses(std::span<const lang::Clause* const> clauses, const Operand* first,
                    const std::function<void()>& element);
  Operand checkYield(const lang::Yield& yield);
  void yield(const Operand& value);

  // check_try.cpp
  void checkRaise(const lang::Raise& raise);
  void raise(Operand exception, const std::optional<Operand>& cause = std::nullopt);
  void reraise(const Operand& exception);
  Operand failAs(const Class& exception, const std::string& message);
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
  bool isPlainTuple(const Operand& value, std::string_view method);
  Operand checkAttribute(const lang::Attribute& access);
  Operand checkLiteral(const lang::Literal& literal);
  Operand tupleItem(const Operand& tuple, std::int64_t index);
  Operand checkSubscript(const lang::Subscript& subscript);
  Operand checkFormatString(const lang::FormatString& string);

  // check_condition.cpp
  Test test(const lang::Expr& expression);
  Test testValue(const lang::Expr& expression);
  Test testLogical(const lang::Logical& logical);
  Operand checkLogical(const lang::Logical& logical);
  Test testComparison(const lang::Compare& comparison);
  std::optional<Test> testCall(const lang::Call& call);
  Test negate(Test test);
  Type falseValues(Type type);
  Operand truthOf(const Operand& value);
  Operand callableClass();
  static bool knownClasses(Type type, std::vector<const Class*>& classes);
  bool isToldByTag(const Class& type);
  Operand isInstanceOfAny(const Operand& value, const Operand& classes);  // In a tuple of known length.
  Operand isInstance(const Operand& value, const Operand& classes, Split* split = nullptr);

  // check_narrowing.cpp
  std::optional<Path> pathOf(const lang::Expr& expression);
  bool isTracked(const Path& path) const;
  void assume(Flow& flow, const lang::Expr& subject, Type type);
  void noteAssignment(const lang::Expr& target, Type type);
  Type applyFacts(const lang::Expr& expression, Type type);
  Test narrow(const lang::Expr& subject, const Operand& truth, Type whenTrue, Type whenFalse);
  Type exclude(std::set<std::string>& excluded, const Operand& subject,
               std::span<const lang::Expr* const> alternatives);
  void excludeFrom(Flow& flow, const lang::Expr& expression, const Operand& subject,
                   std::span<const lang::Expr* const> alternatives);

  // check_dispatch.cpp
  Operand perform(const Operation& operation, Operands operands);
  Operand quietly(const Action& action);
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
  bool declines(const Symbol& member, const Operand& other);
  static bool isComparisonMethod(std::string_view name);
  Operand tryOperator(const std::string& name, const Operand& self, const Operand& other, const Action& otherwise);
  Operand tryBothWays(const std::string& name, const Operand& left, const std::string& reflection, const Operand& right,
                      bool rightFirst, const Action& otherwise);
  Operand truthOfKnown(const Operand& value);

  // check_attribute.cpp
  Operand getAttribute(const Operand& object, const std::string& name);
  Operand setAttribute(const Operand& object, const std::string& name, const Operand& value);
  Operand storeAttribute(const Operand& object, const std::string& name, const Operand& value);
  Operand setVariableOf(const Operand& object, const std::string& name, const Operand& value);
  Operand testAttribute(const Operand& object, const std::string& name);
  Operand callMethod(const Operand& object, const std::string& name, Arguments arguments);
  const Symbol* classMember(const Class& type, const std::string& name);
  Operand rawSlot(const Operand& object, std::size_t slot);
  Operand readSlot(const Operand& object, std::size_t slot, const std::string& name);
  Operand writeSlot(const Operand& object, const std::string& name, const Operand& value);
  Operand missingAttribute(const Operand& object, const std::string& name);

  // check_member.cpp
  Operand definingClass(const Operand& holder, const Class& owner);
  Operand readMember(const Operand& holder, const Symbol& member);
  void writeMember(const Operand& holder, const Symbol& member, const Operand& value);
  Operand receiverFor(const Operand& object, const Symbol& member);
  static bool becomesMethod(const Atom& atom);
  Operand bindToHolder(const Operand& value, const Operand& holder);
  bool mayBeDescriptor(const Symbol& member, Type type, std::string_view hook);
  Operand getMember(const Operand& object, const Symbol& member);
  Operand callFunctionOf(const Operand& object, const Symbol& member, Arguments arguments);
  Operand callMember(const Operand& object, const Symbol& member, Arguments arguments);
  bool isSuper(const lang::Expr& expression);
  Operand checkSuper(const lang::Attribute& access, const lang::Call* call);

  // check_construct.cpp
  Operand classValue(const Class& type);
  Operand classOf(const Operand& value);
  Operand construct(const Operand& made, Arguments arguments);
  Operand makeInstance(Arguments arguments);
  void anticipateSpecialMethods(const Class& type, Type made);
  Operand allocate(const Operand& made);
  Operand derive(const Operand& made, const Operand& value);
  Operand underlying(const Operand& value);
  Operand fieldDefault(const Field& field, const Operand& holder);
  Operand fieldFallback(const Field& field, const Operand& holder);
  void checkInitialiser();

  // check_dictionary.cpp
  Type keyedType(const Operand& dictionary, std::string_view key);
  Operand hasKey(const Operand& dictionary, std::string_view key);
  Operand readKey(const Operand& dictionary, std::string_view key);
  Operand takeKey(const Operand& dictionary, std::string_view key);
  bool storeByKey(std::string_view op, const Operands& operands);
  std::optional<Operand> callWithConstantKey(const Operand& dictionary, std::string_view name,
                                             const Operands& arguments);

  // check_call.cpp
  Operand checkCall(const lang::Call& call);
  Operand checkCast(const lang::Call& call);
  static bool hasPlainArguments(const lang::Call& call);  // No keywords and no stars.
  Arguments checkArguments(const lang::Call& call);
  Operand callKnown(const Operand& callee, Arguments arguments);
  Operand callDefinition(Definition& function, const Arguments& arguments, const Operand* closure = nullptr);
  Definition* finisherOf(const Definition& function);
  Operand callInstance(Definition& function, Operands operands);
  Operand callLibrary(std::string_view name, Operands operands);

  // check_arguments.cpp
  class Binder;
  std::optional<Operands> bindArguments(Definition& function, const Arguments& arguments, const Operand* closure,
                                        Arguments& finishing);
  Operand capture(const Operand& closure, std::size_t index);

  // check_primitive.cpp
  class Bindings;
  Operand primitive(std::string_view name, Operands operands);
  Operand admit(const Operand& operand, const ir::TypePattern& pattern, std::string_view name);

  // check_intrinsic.cpp
  Operand callIntrinsic(std::string_view name, const Operands& operands);
  Operand callStatic(std::string_view name, const Operands& operands);
  Operand intrinsicOnKnown(const std::string& name, const Operand& subject, Arguments arguments);
  Operand testRelation(const std::string& name, const Operand& subject, const Operand& wanted);
  Operand performNamed(Verb verb, Operands operands);
  bool holdsFloats(Type container);
  Operand firstAnnotation(const Definition* function);
  Operand attributesOf(const Operand& object);
  Operand fieldsOf(const Operand& object, std::string_view kind);
  Operand fieldTable(const Operand& holder, const Class& type);

  Definition* definition_;
  Module* module_;
  Annotations& annotations_;
  const lang::Node* node_ = nullptr;
  bool isStrict_ = false;       // What may fail is an error here.
  ClassBody* class_ = nullptr;  // The one that is being checked.
  int importGuards_ = 0;        // The enclosing `try` bodies that catch ImportError.
  std::map<const Variable*, Operand> boxes_;
  std::vector<int> writeCounts_;
  std::vector<std::size_t> writes_;  // The variable of each assignment so far.
  std::vector<Enclosing> enclosing_;
  std::vector<Flow*> handlerFlows_;  // Of the enclosing `try` bodies: any assignment may be the last before a raise.
  Operands handling_;                // The exceptions of the enclosing `except` clauses.
};

}  // namespace taper::frontend
