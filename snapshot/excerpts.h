// Cuts the user's modules down to what some classes and functions need.
//
// An excerpt has imports and definitions, and nothing else of its module's top level. The variables that they read are
// saved as values, and so are the defaults and class variables whose expressions would otherwise run again.
#pragma once

#include <deque>

#include "archive/bundle/image.h"
#include "frontend/modules.h"
#include "interpreter/machine.h"
#include "snapshot/piece.h"

namespace taper::snapshot {

// Thrown for something that a bundle cannot hold.
struct Unsavable {
  std::string what;
};

class Excerpts {
 public:
  struct Variable {
    std::size_t module;
    std::string name;
    rt::Value value;
    bool isRead;  // By the code. If not, it is kept only because its whole module is.
  };

  // A module's number, and the attributes that lead on from it.
  struct Path {
    std::size_t module;
    std::vector<std::string> names;
  };

  Excerpts(frontend::Modules& modules, interpreter::Machine& machine) : modules_(modules), machine_(machine) {}

  // Each takes in the code that it names.
  std::size_t addWhole(frontend::Module& module);
  Path addClass(const frontend::Class& type, bool isConstructed);
  Path addName(frontend::Module& module, const std::string& name);

  // The last name is that of a function whose body is only this one, and whose parameters are its captures.
  Path addClosure(frontend::Definition& function);

  // The variables that the code so far needs, one at a time. Those that it reads come first.
  std::optional<Variable> nextVariable();

  // With no variables yet. Short paths leave out the folders above a module's package.
  std::vector<archive::bundle::Module> finish(bool shortensPaths) const;

 private:
  enum class Use : std::uint8_t { Unreached, Whole, Annotation, Read };

  struct Part {
    Piece piece;
    std::string before;  // Not empty for a closure, or for a class that a call makes.
    std::string name;
  };

  struct Excerpt {
    frontend::Module* module;
    std::size_t index;
    std::set<std::string> imports;
    std::map<const lang::Node*, Part> parts;
    std::map<std::string, Use> uses;
    std::map<std::string, const lang::Node*> defined;
    std::set<std::string> saved;
    std::map<std::string, std::string> absences;
    bool isAttributeSource = false;  // The code has it as a value.
    int generatedNames = 0;
  };

  Excerpt& excerptOf(frontend::Module& module);
  std::string freshName(Excerpt& excerpt, std::string_view stem);
  void need(Excerpt& excerpt, const std::string& name, Use use);
  void needImport(Excerpt& excerpt, const std::string& name, const lang::Import& import, Use use);
  void needStarImport(Excerpt& excerpt, const std::string& name, Use use);
  void needAsSource(frontend::Module& module);
  void save(Excerpt& excerpt, const std::string& name, const rt::Value& value, bool isRead = true);

  Part& define(Excerpt& excerpt, const lang::Node& statement, const std::string& name, bool& isNew);
  void defineFunction(Excerpt& excerpt, const lang::FunctionDef& function, const frontend::Symbol& symbol);
  std::string defineClass(Excerpt& excerpt, const frontend::Class& type);
  void scanClass(Excerpt& excerpt, Piece& piece, const frontend::Class& type);
  void scanBases(Excerpt& excerpt, Piece& piece, const frontend::Class& type);
  void scanMember(Excerpt& excerpt, Piece& piece, const frontend::Class& type, const lang::Stmt& statement);
  void scanSignature(Excerpt& excerpt, Piece* piece, const lang::FunctionDef& function);
  void replaceByValue(Excerpt& excerpt, Piece& piece, const lang::Expr& expression, const rt::Value& value);
  void scan(Excerpt& excerpt, const lang::Node& node, Use use);
  void construct(const frontend::Class& type);

  frontend::Modules& modules_;
  interpreter::Machine& machine_;
  std::deque<Excerpt> excerpts_;
  std::set<std::string> attributes_;  // Every name that follows a dot.
  std::set<const frontend::Class*> constructed_;
  std::deque<Variable> read_;
  std::deque<Variable> unread_;
};

// The module of the library by which users know a name that `home` defines.
std::string publicModuleOf(frontend::Modules& modules, frontend::Module& home, const std::string& name);

}  // namespace taper::snapshot
