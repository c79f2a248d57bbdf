#include "lang/ast.h"

#include <fmt/format.h>

#include <initializer_list>

namespace taper::lang {
namespace {

template <typename Enum>
std::string_view pick(Enum value, std::initializer_list<std::string_view> names) {
  return std::data(names)[static_cast<std::size_t>(value)];
}

using ChildVisitor = std::function<void(std::string_view field, const Node& child)>;

// Sorts a node's fields into children and plain values.
struct FieldVisitor {
  const ChildVisitor& onChild;
  std::string* values;

  void operator()(std::string_view field, const Node* child) const {
    if (child) onChild(field, *child);
  }

  template <typename T>
  void operator()(std::string_view field, const List<T>& children) const {
    for (const Node* child : children) onChild(field, *child);
  }

  template <typename T>
    requires(!std::is_pointer_v<T>)
  void operator()(std::string_view field, const T& value) const {
    if (!values) return;
    if constexpr (std::is_same_v<T, bool>) {
      if (value) *values += fmt::format(" {}", field);
    } else if constexpr (std::is_same_v<T, std::string>) {
      if (!value.empty()) *values += fmt::format(" {}={:?}", field, value);
    } else if constexpr (std::is_enum_v<T>) {
      *values += fmt::format(" {}={}", field, spelling(value));
    } else {
      *values += fmt::format(" {}={}", field, value);
    }
  }
};

// Returns the name of the node's kind.
std::string_view visitFields(const Node& node, const FieldVisitor& visitor) {
  switch (node.kind) {
#define TAPER_VISIT(name) \
  case Kind::name: static_cast<const name&>(node).fields(visitor); return #name;
    TAPER_AST_NODES(TAPER_VISIT)
#undef TAPER_VISIT
  }
  return {};
}

void dumpNode(std::string& out, std::string_view field, const Node& node, std::size_t depth) {
  std::string values;
  const std::string_view kind = visitFields(node, {[](std::string_view, const Node&) {}, &values});
  const Position position = node.span.file->position(node.span.begin);
  out.append(2 * depth, ' ');
  out +=
      fmt::format("{}{}{}{} @{}:{}\n", field, field.empty() ? "" : ": ", kind, values, position.line, position.column);
  visitFields(node,
              {[&](std::string_view name, const Node& child) { dumpNode(out, name, child, depth + 1); }, nullptr});
}

}  // namespace

std::string_view spelling(BinaryOp op) {
  return pick(op, {"+", "-", "*", "@", "/", "%", "**", "<<", ">>", "|", "^", "&", "//"});
}

std::string_view spelling(UnaryOp op) { return pick(op, {"~", "not", "+", "-"}); }

std::string_view spelling(CompareOp op) {
  return pick(op, {"==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"});
}

std::string_view spelling(LiteralKind kind) {
  return pick(kind, {"None", "True", "False", "Ellipsis", "int", "huge", "float", "imaginary", "str", "bytes"});
}

std::string_view spelling(Collection collection) {
  return pick(collection, {"tuple", "list", "set", "dict", "generator"});
}

std::string_view spelling(Passing passing) { return pick(passing, {"position", "either", "*", "keyword", "**"}); }

std::string_view spelling(PatternKind kind) {
  return pick(kind, {"value", "capture", "star", "sequence", "mapping", "class", "keyed", "or"});
}

void forEachChild(const Node& node, const std::function<void(const Node&)>& visit) {
  visitFields(node, {[&](std::string_view, const Node& child) { visit(child); }, nullptr});
}

std::string dump(const Body& body) {
  std::string out;
  for (const Stmt* statement : body) dumpNode(out, {}, *statement, 0);
  return out;
}

}  // namespace taper::lang
