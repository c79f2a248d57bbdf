// Declared types. An annotation is a bound: a value that it admits keeps its own, more exact type.
#pragma once

#include "frontend/modules.h"

namespace taper::frontend {

struct Declared {
  struct Member {
    bool operator==(const Member&) const = default;

    const Class* type;
    std::vector<const Declared*> arguments;  // Of a built-in container or `type`. Empty if they are not stated.
    bool variadic = false;                   // tuple[X, ...]
  };

  bool names(rt::Tag tag) const;

  // As in `x: float`, where an int becomes a float.
  bool widensInts() const { return !isOpen && names(rt::Tag::Float) && !names(rt::Tag::Int); }

  bool isOpen = false;   // It admits everything: `object`, a type variable, or no annotation.
  bool isAny = false;    // It is open, and what it is given is checked as the program runs.
  bool isFinal = false;  // A function of the library has an instance for each constant that such a parameter is given.
  std::vector<Member> members;
  std::set<std::string> literals;  // The reprs of a Literal's values.
  const lang::Expr* source = nullptr;
  const lang::Name* unknownName = nullptr;  // The first name in it that is not defined.
};

class Annotations {
 public:
  Annotations(Modules& modules, Types& types) : modules_(modules), types_(types) {}

  const Declared& resolve(const lang::Expr* annotation);

  // Also admits None if that is the parameter's default.
  const Declared& resolve(const lang::Parameter& parameter);

  // Containers are judged by what they hold too, and `reader` is requeued when that changes.
  bool admits(const Declared& declared, const Atom& atom, Instance* reader, int depth = 0);

  // The type of an arbitrary value of the declared type.
  Type exemplify(const Declared& declared, int depth = 0);

 private:
  Declared interpret(Module& module, const lang::Expr& annotation);
  Declared interpretNamed(Module& module, const lang::Expr& name, const lang::List<lang::Expr>& arguments);
  Declared interpretForm(Module& module, const Class& form, const lang::List<lang::Expr>& arguments);
  bool admitsContents(const Declared::Member& member, const Atom& atom, Instance* reader, int depth);
  bool admitsSome(const Declared& declared, Type held, Instance* reader, int depth);
  Type makeExample(const Declared& declared, int depth);

  Modules& modules_;
  Types& types_;
  std::unordered_map<const lang::Node*, Declared> resolved_;
  int resolving_ = 0;  // Annotations that are waiting for the next one.

  // Through aliases, one annotation may be reached by very many routes.
  std::map<std::tuple<const Declared*, Type, int>, bool> verdicts_;  // By depth, within one `admits`.
  std::map<std::tuple<const Declared*, int, int>, Type> examples_;   // By depth and generation.
};

}  // namespace taper::frontend
