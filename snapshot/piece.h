// A statement or a function, cut out of its file with some changes.
#pragma once

#include <map>

#include "lang/ast.h"

namespace taper::snapshot {

class Piece {
 public:
  explicit Piece(const lang::Node& node);

  // Neither changes the number of lines.
  void replace(const lang::Expr& expression, const std::string& name);
  void removeDecorator(const lang::Expr& decorator);

  void addToClass(const lang::ClassDef& type, const std::string& statement);

  // Its text, after a mark that gives its place, as a statement of a module or of a function's body.
  std::string atTopLevel(std::string_view path) const;
  std::string inFunction(std::string_view path) const;

  const lang::SourceFile& file() const { return *span_.file; }
  std::uint32_t offset() const { return span_.begin; }
  lang::Address address() const { return file().address(file().position(span_.begin).line); }

 private:
  struct Edit {
    std::uint32_t end;
    std::string text;
  };

  std::uint32_t startOfLine(std::uint32_t offset) const;
  std::string_view marginAt(std::uint32_t offset) const;
  std::string edited(std::multimap<std::uint32_t, Edit> edits) const;
  std::string mark(std::string_view path) const;

  const lang::Node* node_;
  lang::Span span_;
  std::multimap<std::uint32_t, Edit> edits_;
};

lang::List<lang::Expr> decoratorsOf(const lang::Node& definition);

}  // namespace taper::snapshot
