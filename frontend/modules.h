// Finds, parses and declares modules, and answers what a top-level name stands for. All of it is on demand, so a
// program pays only for the parts of the standard library that it names.
#pragma once

#include <algorithm>

#include "frontend/program.h"
#include "frontend/symbols.h"
#include "ir/graph.h"

namespace taper::frontend {

class Modules {
 public:
  Modules(const Options& options, ir::Module& target) : options_(options), target_(target) {}

  Module& addMain(const std::string& path, std::string_view bytes);
  Module& addGenerated(std::unique_ptr<lang::SourceFile> file);
  Space& addSpace(bool isSealed) { return spaces_.emplace_back(Space{isSealed}); }
  Module& addExcerpt(Space& space, const Excerpt& excerpt);

  // Makes a new piece of text the body of an interactive module. Its names are not declared yet.
  void readInput(Module& module, const std::string& path, std::string_view bytes, lang::Diagnostics& diagnostics);
  void declare(Module& module);

  Module& owning(const lang::Node& node) { return *byFile_.at(node.span.file); }
  std::deque<Module>& all() { return modules_; }
  std::size_t orderOf(const lang::SourceFile& file) const;  // Among the inputs of an interactive module.
  void forEachVariable(const std::function<void(Variable&)>& visit) { std::ranges::for_each(variables_, visit); }

  // Null if there is none, or if it is the library's and clearly does not define `wanted`. Leading dots are relative to
  // `importer`.
  Module* find(const Module& importer, std::string_view name, std::string_view wanted = {});
  Module& library(std::string_view name);

  // The next `find` looks at the files again for the modules that were missing, and for the user's that are stale.
  void forget(const std::function<bool(const Module&)>& isStale);

  // Each is null if there is none.
  Symbol* attribute(Module& module, std::string_view name);
  Symbol* global(Module& module, std::string_view name);  // Or else a built-in.
  Symbol* builtin(const Module& user, std::string_view name);
  Symbol* symbolOf(Module& module, const lang::Expr& dottedName);

  // Candidates for a misspelt name.
  std::vector<std::string> namesIn(const Module& module);
  std::vector<std::string> builtinNames(const Module& user);
  std::vector<std::string> moduleNames() const;

  // members.cpp
  Symbol* member(const Class& type, std::string_view name);
  Symbol* inheritedMember(const Class& type, std::string_view name);
  bool hasAttribute(const Atom& atom, std::string_view name);
  bool mayHaveAttribute(const Atom& atom, std::string_view name);  // Also through `__getattr__`.
  bool isInstance(const Atom& atom, const Class& type);
  std::vector<std::string> attributeNames(const Atom& atom);
  std::vector<std::string> abstractMembers(const Class& type);

  // attributes.cpp. Whether a layer may come to have an attribute that its class does not declare.
  bool mayRegister(const Class& layer, std::string_view name);

  // Whether an expression names this function or class of the library.
  bool refersTo(Module& module, const lang::Expr& expression, std::string_view package, std::string_view name);

  // declare_class.cpp. A marker is a decorator that the declaration carries out, so that it is never called.
  Class& declareClass(Module& module, const lang::ClassDef& node, std::vector<const Class*> bases);
  bool isMarker(Module& module, const lang::Expr& decorator);
  std::span<const lang::Expr* const> calledDecorators(const Class& type, const lang::FunctionDef& method);

  const Class& classNamed(std::string_view module, std::string_view name);
  const Class& classOf(rt::Tag tag);
  const Class& classOf(const Atom& atom) {
    return atom.type && atom.tag != rt::Tag::Class ? *atom.type : classOf(atom.tag);
  }
  const Class& classWithId(std::uint32_t id);
  Definition& definitionWithId(std::uint32_t id) { return definitions_[id]; }

  // Each is null if the symbol is null or stands for something else.
  const Class* asClass(const Symbol* symbol);
  Definition* asDefinition(const Symbol* symbol);

  Definition& define(Module& module, const lang::Node& node);
  Definition& boundMethod(Definition& method);
  Variable& addVariable(Definition& owner, std::string name);
  Variable& addGlobal(Module& module, std::string name);

  // constants.cpp. The value of a literal. In the library, also of a name for a constant and of an operator on
  // literals.
  std::optional<rt::Value> constantOf(Module& module, const lang::Expr& expression);

 private:
  struct Source {
    std::string path;
    std::string bytes;
    lang::Origin origin;
    std::string problem;  // Why a file that is there cannot be read.
  };

  // load_module.cpp
  Module* load(const std::string& name, bool libraryOnly);
  Module* loadFor(const Module& importer, const std::string& name);
  std::optional<Source> findSource(const std::string& name, bool libraryOnly) const;
  Module& add(const std::string& name, const Source& source);
  Module& add(Module& module, std::unique_ptr<lang::SourceFile> file);

  // modules.cpp
  Definition& addDefinition(Definition definition);
  Symbol* settled(Symbols& symbols, std::string_view name);
  Symbol* search(Module& module, std::string_view name, std::set<const Module*>& searched);

  // members.cpp
  Symbol* ownMember(const Class& type, std::string_view name);

  // declare.cpp
  void declareOnce(Module& module, const std::string& name, const lang::Node& statement, const lang::Node& binding);
  void declareInPlaceForms(Module& module);
  void settleClass(Module& module, Symbol& symbol, const lang::ClassDef& node);
  void settleImport(Module& module, Symbol& symbol, const lang::Import& import, const lang::Alias& alias);
  Definition& defineStatic(Module& module, const lang::FunctionDef& function, const Class* owner);

  // declare_class.cpp
  void declareBases(Class& type);
  void declareMembers(Class& type);
  void declareMethod(Class& type, const lang::FunctionDef& function);
  void declareAssignment(Class& type, const std::string& name, const lang::Assign& assignment);
  void completeClass(Class& type);
  Symbol& addClassVariable(Class& type, const std::string& name);
  void addLibraryMethod(Class& type, const std::string& name, std::string_view module, std::string_view function);

  // declare_fields.cpp
  void declareDataclass(Class& type, const lang::Expr& decorator);
  void declareNamedTuple(Class& type);
  void declareFields(Class& type, bool isKeywordOnly);
  void declareInitialiser(Class& type, const std::string& name);

  const Options& options_;
  ir::Module& target_;
  std::vector<std::string> folders_;
  std::deque<Module> modules_;
  std::deque<Space> spaces_;
  std::deque<std::pair<std::unique_ptr<lang::SourceFile>, lang::Tree>> inputs_;
  std::unordered_map<const lang::SourceFile*, Module*> byFile_;
  std::map<std::pair<std::string, bool>, Module*> byName_;         // The flag is whether only the library was searched.
  std::set<std::pair<const Module*, std::string_view>> searches_;  // Under way, in star imports that may form a cycle.
  int settling_ = 0;                                               // Symbols that are waiting for the next one.
  std::deque<Definition> definitions_;
  std::deque<Variable> variables_;
  std::deque<Class> classes_;
  std::unordered_map<std::uint32_t, const Class*> classesById_;
  std::unordered_map<const Definition*, Definition*> boundMethods_;
};

// Records why a class cannot be defined. Only the first reason is kept.
void refuse(Class& type, lang::Span span, std::string message);

// Null unless it is a string literal.
const std::string* stringIn(const lang::Expr& expression);

// The strings of a tuple or list of literals, or nothing if the expression is anything else.
std::optional<std::vector<std::string>> stringsIn(const lang::Expr* expression);

// The docstring, or None.
rt::Value documentationOf(const lang::Body& body);

Module* asModule(const Atom& atom);

// The operator that the library calls as `_ops.group.name`, as "group.name"; empty for any other expression.
std::string operatorName(const Module& module, const lang::Expr& callee);

}  // namespace taper::frontend
