// What the names of a program stand for: modules, classes, functions and variables.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "frontend/types.h"
#include "lang/diagnostic.h"
#include "runtime/objects.h"

namespace taper::frontend {

struct Module;

struct Variable {
  std::string name;
  Definition* owner = nullptr;  // A global's is its module's top level.
  std::size_t index = 0;        // Among its owner's variables.
  const lang::Expr* annotation = nullptr;
  bool isCaptured = false;
  bool isWrittenElsewhere = false;  // Through `global` or `nonlocal`, so its owner cannot follow its type.

  // Only globals, class variables among them, have these.
  std::int64_t slot = -1;
  Cell cell;
};

// Code that can be called, or a module, whose code is its top level. Its id is that of its values at run time.
struct Definition {
  enum class Kind : std::uint8_t { Function, Lambda, GeneratorExpression, Module, BoundMethod };

  // A closure is passed its own value, which holds its captured variables and then its defaults.
  bool isClosure() const { return !captures.empty() || !capturedDefaults.empty(); }

  Kind kind{};
  std::uint32_t id = 0;
  std::string name;
  Module* module = nullptr;
  const lang::Node* node = nullptr;
  lang::List<lang::Parameter> parameters;
  const lang::Expr* returns = nullptr;
  const Class* owner = nullptr;  // Of a method.
  Definition* method = nullptr;  // Of a bound method, whose one capture is the receiver.
  bool isStatic = false;         // Defined once at the top of a module or class, so no value need be made for it.
  bool isIntrinsic = false;      // The checker implements it.
  rt::Value value;               // If it is not a closure.

  // Set when its names are resolved.
  bool isResolved = false;
  bool isGenerator = false;
  std::vector<Variable*> variables;  // The parameters come first.
  std::vector<Variable*> captures;
  std::vector<const lang::Parameter*> capturedDefaults;
  std::map<const lang::Parameter*, Variable*> globalDefaults;
};

// A name at the top of a module or class. One that is bound once, to something known before the program runs, is a
// constant: it costs nothing to import and nothing to read.
struct Symbol {
  enum class Role : std::uint8_t { Plain, Method, ClassMethod, Property };

  Variable* variable = nullptr;
  rt::Value constant;
  Role role = Role::Plain;
  Definition* setter = nullptr;         // Of a property.
  bool isBroken = false;                // Its import failed, which is reported where that runs.
  const lang::Node* binding = nullptr;  // Its only binding, if it has just one.
  std::function<void(Symbol&)> settle;  // Finishes the symbol when it is first looked up.
};

using Symbols = std::map<std::string, Symbol, std::less<>>;

struct Class {
  bool derivesFrom(const Class& other) const { return runtime->derivesFrom(*other.runtime); }
  std::optional<std::size_t> slotOf(std::string_view attribute) const;

  std::string name;
  Module* module = nullptr;
  const lang::ClassDef* node = nullptr;
  const Class* base = nullptr;
  rt::Class* runtime = nullptr;
  rt::Tag tag = rt::Tag::Instance;  // Of its values.
  bool isEnum = false;
  bool isIntEnum = false;  // Its members stand for their values wherever an int would do.
  std::vector<std::string> enumMembers;
  std::map<std::string, const lang::Expr*, std::less<>> annotations;
  std::vector<Module*> methodModules;  // Each public function of these is a method too.
  mutable Symbols members;
  std::optional<lang::Diagnostic> fault;  // Why it cannot be defined.
};

inline bool isIntEnum(const Atom& atom) { return atom.tag == rt::Tag::Instance && atom.type->isIntEnum; }

struct Module {
  bool isLibrary() const { return file->isStandard(); }

  std::string name;
  bool isPackage = false;
  std::unique_ptr<lang::SourceFile> file;
  lang::Tree tree;
  lang::Diagnostics syntaxErrors;
  Definition* topLevel = nullptr;
  std::int64_t startedSlot = -1;  // A global that is set once the top level has begun to run.
  Symbols symbols;
  std::vector<const lang::Import*> starImports;

  // By the node that names or makes them. A name that is absent here is a global's.
  std::unordered_map<const lang::Node*, Variable*> locals;
  std::unordered_map<const lang::Node*, Definition*> definitions;
  std::unordered_map<const lang::Node*, Class*> classes;
};

}  // namespace taper::frontend
