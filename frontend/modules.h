// Finds, parses and declares modules, and answers what a top-level name stands for. All of it is on demand, so a
// program pays only for the parts of the standard library that it names.
#pragma once

#include "frontend/program.h"
#include "frontend/symbols.h"
#include "ir/graph.h"

namespace taper::frontend {

class Modules {
 public:
  Modules(const Options& options, ir::Module& target) : options_(options), target_(target) {}

  Module& addMain(const std::string& path, std::string_view bytes);

  // Null if there is none. Leading dots are relative to `importer`.
  Module* find(const Module& importer, std::string_view name);
  Module& library(std::string_view name);

  // Each is null if there is none.
  Symbol* attribute(Module& module, std::string_view name);
  Symbol* global(Module& module, std::string_view name);  // Or else a built-in.
  Symbol* member(const Class& type, std::string_view name);
  Symbol* symbolOf(Module& module, const lang::Expr& dottedName);

  // Candidates for a misspelt name.
  std::vector<std::string> namesIn(const Module& module);

  const Class& classNamed(std::string_view module, std::string_view name);
  const Class& classOf(rt::Tag tag);
  const Class& classOf(const Atom& atom) { return atom.tag == rt::Tag::Instance ? *atom.type : classOf(atom.tag); }
  const Class& classWithId(std::uint32_t id);
  Definition& definitionWithId(std::uint32_t id) { return definitions_[id]; }

  // Each is null if the symbol is null or stands for something else.
  const Class* asClass(const Symbol* symbol);
  Definition* asDefinition(const Symbol* symbol);

  Definition& define(Module& module, const lang::Node& node);
  Definition& boundMethod(Definition& method);
  Variable& addVariable(Definition& owner, std::string name);
  Variable& addGlobal(Module& module, std::string name);

  // The value of a literal. In the library, also of a name for a constant and of an operator on literals.
  std::optional<rt::Value> constantOf(Module& module, const lang::Expr& expression);

 private:
  struct Source {
    std::string path;
    std::string bytes;
    lang::Origin origin;
  };

  // modules.cpp
  Module* load(const std::string& name, bool libraryOnly);
  std::optional<Source> findSource(const std::string& name, bool libraryOnly) const;
  Module& add(const std::string& name, const Source& source);
  Definition& addDefinition(Definition definition);
  static Symbol* settled(Symbols& symbols, std::string_view name);

  // declare.cpp
  void declare(Module& module);
  void declareOnce(Module& module, const std::string& name, const lang::Node& statement, const lang::Node& binding);
  void settleImport(Module& module, Symbol& symbol, const lang::Import& import, const lang::Alias& alias);
  Definition& defineStatic(Module& module, const lang::FunctionDef& function, const Class* owner);

  // declare_class.cpp
  Class& declareClass(Module& module, const lang::ClassDef& node);
  void declareBase(Class& type);
  void declareMethod(Class& type, const lang::FunctionDef& function);
  void declareAssignment(Class& type, const lang::Assign& assignment);

  const Options& options_;
  ir::Module& target_;
  std::vector<std::string> folders_;
  std::deque<Module> modules_;
  std::map<std::pair<std::string, bool>, Module*> byName_;         // The flag is whether only the library was searched.
  std::set<std::pair<const Module*, std::string_view>> searches_;  // Under way, in star imports that may form a cycle.
  std::deque<Definition> definitions_;
  std::deque<Variable> variables_;
  std::deque<Class> classes_;
  std::unordered_map<std::uint32_t, const Class*> classesById_;
  std::unordered_map<const Definition*, Definition*> boundMethods_;
};

// The operator that the library calls as `_ops.group.name`, as "group.name"; empty for any other expression.
std::string operatorName(const Module& module, const lang::Expr& callee);

}  // namespace taper::frontend
