// The code of an archive, parsed and indexed by qualified name. Nothing in it has been judged or run.
#pragma once

#include <fmt/format.h>
#include <deque>
#include <set>

#include "archive/zip/reader.h"
#include "lang/ast.h"

namespace taper::archive::torchscript {

struct Attribute {
  std::string name;
  const lang::Expr* type = nullptr;   // None in an enum.
  const lang::Expr* value = nullptr;  // Of a constant or an enum member, which the pickle does not hold.
};

struct Definition {
  enum class Kind : std::uint8_t { Function, Module, Interface, Class, NamedTuple, Enum };

  std::string_view name() const { return std::string_view(qualifiedName).substr(qualifiedName.rfind('.') + 1); }

  Kind kind{};
  std::string qualifiedName;
  std::size_t number = 0;                           // From 1.
  std::vector<const lang::FunctionDef*> functions;  // Itself, or its methods.
  std::vector<Attribute> attributes;
  std::map<std::string, std::vector<std::string>, std::less<>> lists;  // "__parameters__" and its like.
};

class Code {
 public:
  struct File {
    std::shared_ptr<const lang::SourceFile> source;  // Its path is the record's name.
    lang::Tree tree;
  };

  explicit Code(zip::Reader& zip);

  const std::deque<File>& files() const { return files_; }
  const std::map<std::string, Definition, std::less<>>& definitions() const { return definitions_; }
  const Definition* find(std::string_view qualifiedName) const;  // Null if there is none.
  const Definition* find(const lang::Expr& dottedName) const;

  // Whether any module has a parameter or buffer of this name.
  bool isWeight(std::string_view attribute) const { return weights_.contains(attribute); }

  // Raises RuntimeError, with the record and line.
  [[noreturn]] void fail(lang::Span span, std::string_view problem) const;

  // Each refuses what TorchScript would not have written. Generated code can therefore quote the result.
  std::string identifier(const lang::Node& nameOrAttribute) const;
  std::string identifier(std::string_view text, lang::Span span) const;
  std::string text(const lang::Expr& literal) const;

  // "a.b.c", or nothing for another kind of expression.
  std::string dottedName(const lang::Expr& expression) const;

 private:
  void declare(const std::string& qualifier, const lang::Stmt& statement);
  void declareMember(Definition& type, const lang::Stmt& statement) const;
  Definition::Kind kindOf(const lang::ClassDef& type) const;

  const zip::Reader& zip_;
  std::deque<File> files_;
  std::map<std::string, Definition, std::less<>> definitions_;
  std::set<std::string, std::less<>> weights_;
};

// Every name of Taper's own in generated code starts with this, and none of an archive's may.
inline constexpr std::string_view kReserved = "_taper_";

// The items of a tuple as written, or else the expression alone.
lang::List<lang::Expr> partsOf(const lang::Expr& expression);

}  // namespace taper::archive::torchscript
