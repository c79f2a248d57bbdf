// The syntax tree, shaped like that of Python's `ast` module. Nodes are immutable once parsed and owned by their Tree.
// Each lists its fields once, in source order, for the printer and for `forEachChild`. A null child is an absent one.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lang/source.h"

namespace taper::lang {

// clang-format off
#define TAPER_AST_NODES(X)                                                                                           \
  X(Name) X(Literal) X(FormatString) X(FormatField) X(Logical) X(Walrus) X(Binary) X(Unary) X(Lambda) X(Conditional) \
  X(Display) X(Comprehension) X(Await) X(Yield) X(Compare) X(Call) X(Attribute) X(Subscript) X(Starred) X(Slice)     \
  X(FunctionDef) X(ClassDef) X(Return) X(Delete) X(Assign) X(AugmentedAssign) X(TypeAlias) X(For) X(While) X(If)     \
  X(With) X(Match) X(Raise) X(Try) X(Assert) X(Import) X(Declare) X(Evaluate) X(Pass) X(Break) X(Continue)           \
  X(Argument) X(Parameter) X(Entry) X(Clause) X(Handler) X(WithItem) X(Alias) X(Case) X(Pattern)
// clang-format on

enum class Kind : std::uint8_t {
#define TAPER_ENUMERATOR(name) name,
  TAPER_AST_NODES(TAPER_ENUMERATOR)
#undef TAPER_ENUMERATOR
};

struct Node {
  virtual ~Node() = default;

  template <typename T>
  const T* as() const {
    return kind == T::kKind ? static_cast<const T*>(this) : nullptr;
  }

  template <typename T>
  const T& cast() const {
    return static_cast<const T&>(*this);
  }

  Kind kind{};
  Span span;
};

struct Expr : Node {};
struct Stmt : Node {};

template <typename T>
using List = std::vector<const T*>;
using Body = List<Stmt>;

template <Kind K, typename Base = Node>
struct NodeOf : Base {
  static constexpr Kind kKind = K;
  void fields(auto&& /*visit*/) const {}
};

// clang-format off
enum class BinaryOp : std::uint8_t {
  Add, Subtract, Multiply, MatrixMultiply, Divide, Modulo, Power, ShiftLeft, ShiftRight, BitOr, BitXor, BitAnd,
  FloorDivide
};
enum class UnaryOp : std::uint8_t { Invert, Not, Plus, Minus };
enum class CompareOp : std::uint8_t { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Is, IsNot, In, NotIn };
enum class LiteralKind : std::uint8_t { None, True, False, Ellipsis, Int, HugeInt, Float, Imaginary, Str, Bytes };
enum class Collection : std::uint8_t { Tuple, List, Set, Dict, Generator };
enum class Passing : std::uint8_t { PositionalOnly, Either, Rest, KeywordOnly, Keywords };
enum class PatternKind : std::uint8_t { Value, Capture, Star, Sequence, Mapping, Class, Keyed, Or };
// clang-format on

std::string_view spelling(BinaryOp op);
std::string_view spelling(UnaryOp op);
std::string_view spelling(CompareOp op);
std::string_view spelling(LiteralKind kind);
std::string_view spelling(Collection collection);
std::string_view spelling(Passing passing);
std::string_view spelling(PatternKind kind);

// The parts of expressions and statements.

struct Name : NodeOf<Kind::Name, Expr> {
  std::string id;
  void fields(auto&& visit) const { visit("id", id); }
};

// `value`, `keyword=value`, `*value` (as Starred), or `**value` (with the keyword "**").
struct Argument : NodeOf<Kind::Argument> {
  std::string keyword;
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("keyword", keyword), visit("value", value); }
};

// Of a function, or a type parameter with its bound as the annotation.
struct Parameter : NodeOf<Kind::Parameter> {
  std::string name;
  Passing passing = Passing::Either;
  const Expr* annotation = nullptr;
  const Expr* fallback = nullptr;
  void fields(auto&& visit) const {
    visit("name", name), visit("passing", passing), visit("annotation", annotation), visit("default", fallback);
  }
};

// An item of a dictionary. One with no key is `**value`.
struct Entry : NodeOf<Kind::Entry, Expr> {
  const Expr* key = nullptr;
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("key", key), visit("value", value); }
};

// One `for` of a comprehension, with its `if`s.
struct Clause : NodeOf<Kind::Clause> {
  bool isAsync = false;
  const Expr* target = nullptr;
  const Expr* iterable = nullptr;
  List<Expr> conditions;
  void fields(auto&& visit) const {
    visit("async", isAsync), visit("target", target), visit("in", iterable), visit("if", conditions);
  }
};

struct Handler : NodeOf<Kind::Handler> {
  const Expr* type = nullptr;
  const Name* name = nullptr;
  Body body;
  void fields(auto&& visit) const { visit("type", type), visit("as", name), visit("body", body); }
};

struct WithItem : NodeOf<Kind::WithItem> {
  const Expr* manager = nullptr;
  const Expr* target = nullptr;
  void fields(auto&& visit) const { visit("manager", manager), visit("as", target); }
};

struct Alias : NodeOf<Kind::Alias> {
  std::string name;  // Dotted in `import a.b`; "*" in `from a import *`.
  std::string renamed;
  void fields(auto&& visit) const { visit("name", name), visit("as", renamed); }
};

// `value` is the literal of a Value, the class of a Class, and the key of a Keyed (a Name inside a Class).
// `name` is what a Capture or Star binds (none for `_`), or a Mapping's `**rest`. `P as x` is a Capture with a part.
struct Pattern : NodeOf<Kind::Pattern> {
  PatternKind form = PatternKind::Value;
  const Expr* value = nullptr;
  List<Pattern> parts;
  const Name* name = nullptr;
  void fields(auto&& visit) const {
    visit("form", form), visit("value", value), visit("parts", parts), visit("as", name);
  }
};

struct Case : NodeOf<Kind::Case> {
  const Pattern* pattern = nullptr;
  const Expr* guard = nullptr;
  Body body;
  void fields(auto&& visit) const { visit("pattern", pattern), visit("if", guard), visit("body", body); }
};

// Expressions.

// A minus sign directly before a number is part of it. A HugeInt does not fit in 64 bits.
struct Literal : NodeOf<Kind::Literal, Expr> {
  LiteralKind type = LiteralKind::None;
  std::int64_t integer = 0;
  double real = 0;
  std::string text;
  void fields(auto&& visit) const {
    visit("type", type);
    if (type == LiteralKind::Int) visit("value", integer);
    if (type == LiteralKind::Float || type == LiteralKind::Imaginary) visit("value", real);
    visit("value", text);
  }
};

struct FormatString : NodeOf<Kind::FormatString, Expr> {
  List<Expr> parts;  // Literals and FormatFields.
  void fields(auto&& visit) const { visit("parts", parts); }
};

struct FormatField : NodeOf<Kind::FormatField, Expr> {
  const Expr* value = nullptr;
  std::string conversion;  // "r", "s", "a" or empty.
  const FormatString* specification = nullptr;
  void fields(auto&& visit) const {
    visit("value", value), visit("conversion", conversion), visit("specification", specification);
  }
};

struct Logical : NodeOf<Kind::Logical, Expr> {
  bool isAnd = false;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  void fields(auto&& visit) const {
    visit("op", std::string(isAnd ? "and" : "or")), visit("left", left), visit("right", right);
  }
};

struct Walrus : NodeOf<Kind::Walrus, Expr> {
  const Name* target = nullptr;
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("target", target), visit("value", value); }
};

struct Binary : NodeOf<Kind::Binary, Expr> {
  BinaryOp op{};
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  void fields(auto&& visit) const { visit("op", op), visit("left", left), visit("right", right); }
};

struct Unary : NodeOf<Kind::Unary, Expr> {
  UnaryOp op{};
  const Expr* operand = nullptr;
  void fields(auto&& visit) const { visit("op", op), visit("operand", operand); }
};

struct Lambda : NodeOf<Kind::Lambda, Expr> {
  List<Parameter> parameters;
  const Expr* body = nullptr;
  void fields(auto&& visit) const { visit("parameters", parameters), visit("body", body); }
};

struct Conditional : NodeOf<Kind::Conditional, Expr> {
  const Expr* test = nullptr;
  const Expr* then = nullptr;
  const Expr* otherwise = nullptr;
  void fields(auto&& visit) const { visit("then", then), visit("if", test), visit("else", otherwise); }
};

// A tuple, list, set or dictionary written out. A dictionary's items are Entries.
struct Display : NodeOf<Kind::Display, Expr> {
  Collection collection{};
  List<Expr> items;
  void fields(auto&& visit) const { visit("of", collection), visit("items", items); }
};

struct Comprehension : NodeOf<Kind::Comprehension, Expr> {
  Collection collection{};
  const Expr* element = nullptr;
  List<Clause> clauses;
  void fields(auto&& visit) const { visit("of", collection), visit("element", element), visit("clauses", clauses); }
};

struct Await : NodeOf<Kind::Await, Expr> {
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("value", value); }
};

struct Yield : NodeOf<Kind::Yield, Expr> {
  bool delegates = false;
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("from", delegates), visit("value", value); }
};

struct Compare : NodeOf<Kind::Compare, Expr> {
  std::vector<CompareOp> ops;
  List<Expr> operands;  // One more than there are operators.
  void fields(auto&& visit) const {
    for (const CompareOp op : ops) visit("op", op);
    visit("operands", operands);
  }
};

struct Call : NodeOf<Kind::Call, Expr> {
  const Expr* callee = nullptr;
  List<Argument> arguments;
  void fields(auto&& visit) const { visit("callee", callee), visit("arguments", arguments); }
};

struct Attribute : NodeOf<Kind::Attribute, Expr> {
  const Expr* object = nullptr;
  std::string name;
  void fields(auto&& visit) const { visit("object", object), visit("name", name); }
};

struct Subscript : NodeOf<Kind::Subscript, Expr> {
  const Expr* object = nullptr;
  const Expr* index = nullptr;
  void fields(auto&& visit) const { visit("object", object), visit("index", index); }
};

struct Starred : NodeOf<Kind::Starred, Expr> {
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("value", value); }
};

struct Slice : NodeOf<Kind::Slice, Expr> {
  const Expr* start = nullptr;
  const Expr* stop = nullptr;
  const Expr* step = nullptr;
  void fields(auto&& visit) const { visit("start", start), visit("stop", stop), visit("step", step); }
};

// Statements.

struct FunctionDef : NodeOf<Kind::FunctionDef, Stmt> {
  bool isAsync = false;
  List<Expr> decorators;
  const Name* name = nullptr;
  List<Parameter> typeParameters;
  List<Parameter> parameters;
  const Expr* returns = nullptr;
  Body body;
  void fields(auto&& visit) const {
    visit("async", isAsync), visit("decorators", decorators), visit("name", name), visit("types", typeParameters);
    visit("parameters", parameters), visit("returns", returns), visit("body", body);
  }
};

struct ClassDef : NodeOf<Kind::ClassDef, Stmt> {
  List<Expr> decorators;
  const Name* name = nullptr;
  List<Parameter> typeParameters;
  List<Argument> bases;
  Body body;
  void fields(auto&& visit) const {
    visit("decorators", decorators), visit("name", name), visit("types", typeParameters), visit("bases", bases);
    visit("body", body);
  }
};

struct Return : NodeOf<Kind::Return, Stmt> {
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("value", value); }
};

struct Delete : NodeOf<Kind::Delete, Stmt> {
  List<Expr> targets;
  void fields(auto&& visit) const { visit("targets", targets); }
};

// With an annotation there is one target, and there may be no value.
struct Assign : NodeOf<Kind::Assign, Stmt> {
  List<Expr> targets;
  const Expr* annotation = nullptr;
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("targets", targets), visit("annotation", annotation), visit("value", value); }
};

struct AugmentedAssign : NodeOf<Kind::AugmentedAssign, Stmt> {
  BinaryOp op{};
  const Expr* target = nullptr;
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("op", op), visit("target", target), visit("value", value); }
};

struct TypeAlias : NodeOf<Kind::TypeAlias, Stmt> {
  const Name* name = nullptr;
  List<Parameter> typeParameters;
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("name", name), visit("types", typeParameters), visit("value", value); }
};

struct For : NodeOf<Kind::For, Stmt> {
  bool isAsync = false;
  const Expr* target = nullptr;
  const Expr* iterable = nullptr;
  Body body;
  Body otherwise;
  void fields(auto&& visit) const {
    visit("async", isAsync), visit("target", target), visit("in", iterable), visit("body", body);
    visit("else", otherwise);
  }
};

template <Kind K>
struct Tested : NodeOf<K, Stmt> {
  const Expr* test = nullptr;
  Body body;
  Body otherwise;
  void fields(auto&& visit) const { visit("test", test), visit("body", body), visit("else", otherwise); }
};
struct While : Tested<Kind::While> {};
struct If : Tested<Kind::If> {};

struct With : NodeOf<Kind::With, Stmt> {
  bool isAsync = false;
  List<WithItem> items;
  Body body;
  void fields(auto&& visit) const { visit("async", isAsync), visit("items", items), visit("body", body); }
};

struct Match : NodeOf<Kind::Match, Stmt> {
  const Expr* subject = nullptr;
  List<Case> cases;
  void fields(auto&& visit) const { visit("subject", subject), visit("cases", cases); }
};

struct Raise : NodeOf<Kind::Raise, Stmt> {
  const Expr* exception = nullptr;
  const Expr* cause = nullptr;
  void fields(auto&& visit) const { visit("exception", exception), visit("from", cause); }
};

struct Try : NodeOf<Kind::Try, Stmt> {
  bool catchesGroups = false;
  Body body;
  List<Handler> handlers;
  Body otherwise;
  Body finally;
  void fields(auto&& visit) const {
    visit("star", catchesGroups), visit("body", body), visit("handlers", handlers), visit("else", otherwise);
    visit("finally", finally);
  }
};

struct Assert : NodeOf<Kind::Assert, Stmt> {
  const Expr* test = nullptr;
  const Expr* message = nullptr;
  void fields(auto&& visit) const { visit("test", test), visit("message", message); }
};

// `import names`, or `from module import names`, where the module keeps its leading dots.
struct Import : NodeOf<Kind::Import, Stmt> {
  const Name* module = nullptr;
  List<Alias> names;
  void fields(auto&& visit) const { visit("from", module), visit("names", names); }
};

// `global` or `nonlocal`.
struct Declare : NodeOf<Kind::Declare, Stmt> {
  bool isGlobal = false;
  List<Name> names;
  void fields(auto&& visit) const { visit("global", isGlobal), visit("names", names); }
};

struct Evaluate : NodeOf<Kind::Evaluate, Stmt> {
  const Expr* value = nullptr;
  void fields(auto&& visit) const { visit("value", value); }
};

struct Pass : NodeOf<Kind::Pass, Stmt> {};
struct Break : NodeOf<Kind::Break, Stmt> {};
struct Continue : NodeOf<Kind::Continue, Stmt> {};

class Tree {
 public:
  template <typename T>
  T* make(Span span) {
    auto node = std::make_unique<T>();
    node->kind = T::kKind;
    node->span = span;
    return static_cast<T*>(nodes_.emplace_back(std::move(node)).get());
  }

  Body body;

 private:
  std::vector<std::unique_ptr<Node>> nodes_;
};

void forEachChild(const Node& node, const std::function<void(const Node&)>& visit);

// One node per line, indented by depth.
std::string dump(const Body& body);

}  // namespace taper::lang
