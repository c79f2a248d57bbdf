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
struct Symbol;

struct Variable {
  std::string name;
  Definition* owner = nullptr;  // A global's is its module's top level.
  std::size_t index = 0;        // Among its owner's variables.
  const lang::Expr* annotation = nullptr;
  Symbol* imported = nullptr;  // What a local stands for, if an import is its only binding.
  bool isCaptured = false;
  bool isWrittenElsewhere = false;  // Through `global` or `nonlocal`, so its owner cannot follow its type.

  bool isSaved = false;  // A bundle has its value, which is restored when it is first read.

  // Only globals and class variables have these. A local class's variable has its slot in the class.
  std::int64_t slot = -1;
  Cell cell;
};

// Code that can be called, or a module, whose code is its top level. Its id is that of its values at run time.
struct Definition {
  enum class Kind : std::uint8_t { Function, Lambda, GeneratorExpression, Module, BoundMethod, Initialiser };

  // A closure is passed its own value, which holds its captured variables and then its defaults.
  bool isClosure() const { return !captures.empty() || !capturedDefaults.empty(); }

  Kind kind{};
  std::uint32_t id = 0;
  std::string name;
  std::string qualifiedName;
  Module* module = nullptr;
  const lang::Node* node = nullptr;
  lang::List<lang::Parameter> parameters;
  const lang::Expr* returns = nullptr;
  const Class* owner = nullptr;     // Of a method, or of an initialiser, which takes its fields and has no syntax.
  Definition* method = nullptr;     // Of a bound method, whose one capture is the receiver.
  Definition* inPlaceOf = nullptr;  // Its result goes to the first argument, through the module's `_update_`.
  bool isStatic = false;            // Defined once at the top of a module or class, so no value need be made for it.
  bool isIntrinsic = false;         // The checker implements it.
  bool isTransparent = false;       // As a decorator, it changes nothing.
  rt::Value value;                  // If it is not a closure.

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
  // A plain member is bound to an instance if its value turns out to be a function or a descriptor.
  enum class Role : std::uint8_t { Plain, Method, StaticMethod, ClassMethod, Property, CachedProperty };

  Variable* variable = nullptr;
  rt::Value constant;
  Role role = Role::Plain;
  const Class* owner = nullptr;       // Of a member.
  const Symbol* inherited = nullptr;  // Read until this class variable is assigned.
  bool isData = false;                // A class variable that is written as plain data, and so is no descriptor.
  bool isAbstract = false;
  bool isEnumMember = false;
  bool isImported = false;
  bool isBroken = false;                 // Its import failed, which is reported where that runs.
  const std::string* absence = nullptr;  // Why a bundle lacks it.
  const lang::Node* binding = nullptr;   // Its only binding, if it has just one.
  std::function<void(Symbol&)> settle;   // Finishes the symbol when it is first looked up.
};

using Symbols = std::map<std::string, Symbol, std::less<>>;

// Of a dataclass or a named tuple.
struct Field {
  std::string name;
  const lang::Assign* node = nullptr;
  const Class* owner = nullptr;
  const lang::Expr* fallback = nullptr;  // Its default, or the factory of that. Kept in the member "name.default".
  const lang::Expr* metadata = nullptr;  // Kept in the member "name.metadata".
  bool hasFactory = false;
  bool isGiven = true;  // To the initialiser.
  bool isShown = true;
  bool isCompared = true;
  bool isKeywordOnly = false;
  bool isStored = true;  // An InitVar is not.
};

// The class variables in which each enum keeps its members.
inline constexpr auto kEnumTables = std::to_array<std::pair<const char*, rt::Tag>>(
    {{"_members_", rt::Tag::List}, {"_by_name_", rt::Tag::Dict}, {"_by_value_", rt::Tag::Dict}});

// A property's setter and deleter are the members "name.setter" and "name.deleter".
struct Class {
  bool derivesFrom(const Class& other) const { return runtime->derivesFrom(*other.runtime); }
  bool is(std::string_view package, std::string_view className) const;  // That class of the library.
  bool isBuiltin() const { return runtime->id < rt::kTagCount; }
  bool isStructural() const { return isProtocol || !required.empty() || !included.empty(); }
  std::optional<std::size_t> slotOf(std::string_view attribute) const;
  const Field* fieldNamed(std::string_view attribute) const;
  bool hasEnumMember(std::string_view member) const;

  std::string name;
  Module* module = nullptr;
  const lang::ClassDef* node = nullptr;
  std::vector<const Class*> statedBases;
  const Class* base = nullptr;
  int ancestors = 0;
  mutable bool isExtendedInItsModule = false;
  const Class* wrapped = nullptr;   // The built-in class that it derives from, whose value is in the slot "_value_".
  rt::Class* runtime = nullptr;     // Of a local class: only the pattern that each of its values is made from.
  rt::Tag tag = rt::Tag::Instance;  // Of its values.
  bool isLocal = false;             // Its statement may run more than once.
  std::int64_t variableCount = 0;   // Of a local class.

  bool isEnum = false;
  bool isLayer = false;  // It derives from torch.nn.Module.
  bool registersComputedNames = false;
  bool isAbstractBase = false;  // It cannot be instantiated while a member is abstract.
  bool isProtocol = false;
  bool isTypedDict = false;
  bool isDataclass = false;
  bool isFrozen = false;
  std::vector<std::string> enumMembers;
  std::vector<Field> fields;
  std::map<std::string, std::size_t, std::less<>> fieldIndices;
  std::map<std::string, std::size_t, std::less<>> slotIndices;  // Into the slots of `runtime`.

  // What makes a value an instance without deriving from it: these attributes, or a library class of these names.
  std::vector<std::string> required;
  std::vector<std::string> included;

  std::map<std::string, const lang::Expr*, std::less<>> annotations;
  std::vector<std::string> methodModules;  // Each public function of these is a method too.
  mutable Symbols members;
  std::map<const lang::Node*, std::string> methodNames;  // The member for each `def` whose role is declared.
  std::optional<lang::Diagnostic> fault;                 // Why it cannot be defined.
};

// The modules of one bundle. They see each other and the library, and nothing else sees them.
struct Space {
  bool isSealed = false;
  std::map<std::string, Module*> modules;
};

// A module as a bundle has it.
struct Excerpt {
  std::string name;
  std::string path;
  std::string text;
  std::vector<std::string> variables;
  std::map<std::string, std::string> absences;  // Why each of these names is not defined.
};

struct Module {
  bool isLibrary() const { return file->isStandard(); }
  bool isGenerated() const { return file->provenance() != nullptr; }

  std::string name;
  bool isPackage = false;
  bool isInteractive = false;  // Its `tree` has the body of the latest input.
  bool isEmbedded = false;     // Code that nothing checks may use all of it.
  Space* space = nullptr;
  std::vector<std::string> savedVariables;
  std::map<std::string, std::string> absences;
  std::unique_ptr<lang::SourceFile> file;
  lang::Tree tree;
  lang::Diagnostics syntaxErrors;
  Definition* topLevel = nullptr;
  std::int64_t startedSlot = -1;  // A global that is set once the top level has begun to run.
  Symbol self;
  Symbols symbols;
  std::vector<const lang::Import*> starImports;

  // Type parameters, and the names that functions and classes bind. An annotation with one admits any value.
  std::set<std::string, std::less<>> typeParameters;
  std::set<std::string, std::less<>> innerClasses;
  std::set<std::string, std::less<>> innerNames;
  std::set<const lang::Expr*> impliedOptionals;  // The annotations in `x: int = None`.

  // By the node that names or makes them. A name that is absent here is a global's.
  std::unordered_map<const lang::Node*, Variable*> locals;
  std::unordered_map<const lang::Node*, Definition*> definitions;
  std::unordered_map<const lang::Node*, Class*> classes;

  // The classes that are not constants. Each is declared when its statement is checked.
  struct LateClass {
    std::string qualifiedName;
    bool isLocal;
  };
  std::unordered_map<const lang::Node*, LateClass> lateClasses;
  std::unordered_map<const lang::Node*, const lang::ClassDef*> classCalls;
};

}  // namespace taper::frontend
