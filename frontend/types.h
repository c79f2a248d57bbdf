// Inferred types, and the cells that they grow in.
//
// A Type is a union of atoms. A mutable object's atom names no element type: it names the Site that made the object,
// and the Site has one Cell per kind of content. A write joins into the cell and requeues the instances that read it.
// That one mechanism covers lists, dictionaries, attributes, captured variables and generators.
//
// An object "escapes" when its type is lost in `Any`. Unchecked code may then store anything in it, so its cells
// become `Any`. Code that is compiled while the program runs belongs to a later generation and never changes the
// cells of an earlier one: whatever it can do was already allowed for when the objects escaped.
//
// A "doubtful" atom is one that the program has ruled out and inference has not: the None in an attribute, or what a
// test on an attribute excludes until a call changes it. Code is compiled for it, but its failures are not reported.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "ir/type.h"
#include "lang/ast.h"

namespace taper::frontend {

struct Atom;
struct Class;
struct Declared;
struct Definition;
struct Instance;
struct Site;

class Type {
 public:
  Type() = default;  // Never: no value arrives here.

  bool isNever() const { return data_ == nullptr; }
  bool isAny() const;
  bool isError() const;  // Follows a reported mistake, and fits everywhere.
  bool hasValues() const { return !isNever() && !isError(); }
  std::span<const Atom> atoms() const;  // Beside Any there may be only Unbound.
  const Atom* single() const;
  bool is(rt::Tag tag) const;
  bool mayBe(rt::Tag tag) const;
  bool mayReallyBe(rt::Tag tag) const;  // As an atom that is not doubtful.
  bool isDoubtful() const;              // It has atoms, and all are.
  const Atom* fixedTuple() const;
  int tupleDepth() const;
  std::size_t size() const;  // In atoms, if it were written out in full.

  auto operator<=>(const Type&) const = default;

 private:
  friend class Types;
  struct Data;
  explicit Type(const Data* data) : data_(data) {}

  const Data* data_ = nullptr;
};

struct Atom {
  auto operator<=>(const Atom&) const = default;

  rt::Tag tag{};
  const Class* type = nullptr;     // Of an instance or a tuple's subclass, or the class that this value is.
  Definition* function = nullptr;  // Of a function or module.
  Site* site = nullptr;            // Null for an object that has escaped: its contents are Any.
  std::vector<Type> items;         // Of a tuple.
  bool variadic = false;           // A tuple of any length, with one item type.
  bool isMixed = false;            // A join of tuples of different lengths.
  bool isDoubtful = false;
};

// True if a running program cannot tell the two apart without looking inside.
bool isSameVariant(const Atom& left, const Atom& right);

struct Type::Data {
  auto operator<=>(const Data&) const = default;

  bool any = false;
  bool error = false;
  std::vector<Atom> atoms;

  // These follow from the atoms.
  int tupleDepth = 0;
  std::size_t size = 0;
};

inline bool Type::isAny() const { return data_ && data_->any; }
inline bool Type::isError() const { return data_ && data_->error; }
inline std::span<const Atom> Type::atoms() const { return data_ ? std::span(data_->atoms) : std::span<const Atom>(); }
inline int Type::tupleDepth() const { return data_ ? data_->tupleDepth : 0; }
inline std::size_t Type::size() const { return data_ ? data_->size : 0; }
inline const Atom* Type::single() const { return !isAny() && atoms().size() == 1 ? atoms().data() : nullptr; }

struct Cell {
  Type type;
  std::vector<Instance*> readers;
  int generation = -1;                 // Set at first use.
  const Declared* declared = nullptr;  // Of the items of a container that was made for an annotated variable.
};

// A chain of calls. It tells apart the objects that one expression makes for different callers.
struct Context {
  const Context* parent = nullptr;
  const lang::Node* call = nullptr;
  int depth = 0;
};

// Its cells are a container's items (a dictionary's keys, then values), an instance's slots, or a closure's captures.
struct Site {
  std::size_t id;
  const Context* context;
  int generation;
  bool escaped = false;
  std::deque<Cell> cells;

  // A dictionary also keeps its values apart by constant key. `keys` has no type: its readers learn of a new key.
  std::map<std::string, Cell, std::less<>> keyed;
  Cell keys;
};

enum DictCell : std::uint8_t { kKeys, kValues, kUnkeyedValues };
enum GeneratorCell : std::uint8_t { kYielded, kReturned };

class Types {
 public:
  std::function<void(Instance&)> requeue;
  std::function<void(const Atom&)> onEscape;  // For functions, classes and instances, whose code may now be called.

  Type any() { return intern({.any = true}); }
  Type anySlot() { return join(any(), of(rt::Tag::Unbound)); }
  Type error() { return intern({.error = true}); }
  Type of(const Atom& atom) { return intern({.atoms = {atom}}); }
  Type of(rt::Tag tag);                // Of a container: one whose contents are Any.
  Type instanceOf(const Class& type);  // One whose contents are Any.
  Type tuple(std::vector<Type> items);
  Type variadicTuple(Type item);

  Type join(Type left, Type right);
  Type filter(Type type, const std::function<bool(const Atom&)>& keep);
  Type without(Type type, rt::Tag tag);

  Type doubt(Type type, const std::function<bool(const Atom&)>& which);
  Type doubt(Type type);
  Type doubtNone(Type type);

  // The parts of a union that a running program can tell apart.
  std::vector<Type> variants(Type type);

  // cells.cpp
  const Context* context(const Context* parent, const lang::Node* call);

  // The maker is the expression, definition or variable that the objects come from.
  Site* site(const void* maker, const Context* context, rt::Tag tag, const Class* type = nullptr);

  Cell& cellOf(Site& site, std::size_t index);

  // `reader` is requeued when the answer grows.
  Type read(Cell& cell, Instance* reader);
  Type contents(Type container, std::size_t index, Instance* reader);
  void write(Cell& cell, Type type);
  void store(Type container, std::size_t index, Type type);
  void escape(Type type);

  // What a dictionary may hold under a constant key, and the stores that keep that exact.
  Type readKeyed(Type dictionary, std::string_view key, Instance* reader);
  void storeKeyed(Type dictionary, std::string_view key, Type value);
  void storeEntries(Type dictionary, Type source, Instance* reader);

  // True if the type, or what it holds, comes from a site for which `test` holds.
  bool reaches(Type type, const std::function<bool(const Site&)>& test);

  int generation() const { return generation_; }
  void freeze() { ++generation_; }

  // describe_type.cpp. What is too deep or too long to read is left as "...".
  std::string describe(Type type);

 private:
  Type intern(Type::Data data);
  void wake(Cell& cell);
  Type merge(Type left, Type right);
  Atom mergeTuples(const Atom& left, const Atom& right);
  Type limitDepth(Type type, int depth);  // Tuples that are nested deeper become Any.
  Type limitSize(Type tuple);

  std::set<Type::Data> types_;
  std::array<Type, rt::kTagCount> byTag_{};
  std::map<std::pair<Type, Type>, Type> joins_;
  std::map<std::pair<const Context*, const lang::Node*>, Context> contexts_;
  std::map<std::tuple<const void*, const Context*, rt::Tag, const Class*, int>, Site> sites_;
  std::deque<Site*> escaping_;  // Their cells are yet to become Any.
  int generation_ = 0;
};

ir::Type toIr(Type type);

}  // namespace taper::frontend
