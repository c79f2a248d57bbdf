// The graph IR: SSA with structured regions. docs/ir.md describes each form and the text syntax.
//
// A region is one Block, which ends in a terminator. `exit` and `continue` name the enclosing node that they leave or
// repeat, so `break`, `continue` and `return` need no flags. Values have no use lists: a pass walks forwards with a
// map of replacements, which works because every value is defined before its uses.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/op.h"
#include "ir/type.h"
#include "lang/source.h"
#include "runtime/objects.h"

namespace taper::ir {

struct Node;
struct Function;

// How long a tensor from outside a region is expected to keep its elements. Only speed depends on this.
enum class Trust : std::uint8_t {
  None,
  Steady,  // Not yet seen to change, so it is worth packing for a product.
  Weight,  // A model's own, so anything that follows from weights alone is worth keeping.
};

struct Value {
  // The constant that this value is, or null.
  const rt::Value* constant() const;

  Type type;
  Node* node = nullptr;  // Null for a block's parameter.
  Trust trust = Trust::None;
  int origin = -1;  // In a region: which of the tensor operators that the interpreter would run has the same elements.
};

struct Block {
  Value* addParameter(Type type) { return parameters.emplace_back(new Value{std::move(type)}).get(); }
  Node& terminator() const { return *nodes.back(); }

  std::vector<std::unique_ptr<Value>> parameters;
  std::vector<std::unique_ptr<Node>> nodes;
};

struct Node {
  Form form() const { return op->form; }
  bool isTerminator() const { return form() >= Form::Exit; }
  bool isIsolated() const {
    return form() >= Form::Group && form() <= Form::Replay;
  }  // Its region sees only its parameters.
  Value* result() const { return results.front().get(); }
  Value* addResult(Type type) { return results.emplace_back(new Value{std::move(type), this}).get(); }

  const OpDef* op = nullptr;
  std::vector<Value*> operands;
  std::vector<std::unique_ptr<Value>> results;
  std::vector<Block> regions;
  lang::Span span;  // In inlined library code, the user's call.

  rt::Value attribute;         // Of constant, dynamic, global.*, cast and raise.
  Type tested;                 // Of isa.
  Node* target = nullptr;      // Of exit and continue.
  Function* callee = nullptr;  // Of call.
};

struct Function {
  bool hasBody() const { return !body.nodes.empty(); }

  std::string name;         // Unique in its module.
  std::string displayName;  // As a traceback shows it.
  Block body;
  Type result;               // For a generator, what it yields.
  bool isGenerator = false;  // A call only makes the frame, and `resume` runs it.
  bool isLibrary = false;    // Tracebacks skip it, so it may be inlined.
  bool isSealed = false;     // Neither it nor what it calls may use files or the environment.
  bool isBackward = false;   // It is a backward pass, so the tensors that it is given are new each time.
};

// Owns what graphs refer to.
class Module {
 public:
  Function& addFunction(const std::string& name);
  rt::Class& addClass(std::string module, std::string name, rt::Class& base);
  std::int64_t addGlobal() { return globalCount_++; }

  std::deque<Function>& functions() { return functions_; }
  std::int64_t globalCount() const { return globalCount_; }

  bool mayDifferentiate = false;  // Some source that is not the library's names a way to.

 private:
  std::deque<rt::Class> classes_;  // First, so that they outlive the constants that name them.
  std::deque<Function> functions_;
  std::unordered_map<std::string, int> nameUses_;
  std::int64_t globalCount_ = 0;
};

// Supplies code as a running program comes to need it.
class Linker {
 public:
  virtual ~Linker() = default;

  // Gives the function its body, if it has none yet.
  virtual void materialise(Function& function) = 0;

  // A function that does what a `dynamic` node with this attribute does to operands with these keys, or raises.
  virtual Function& resolve(const rt::Value& operation, std::span<const rt::DispatchKey> keys) = 0;

  // Whether a module of the library has a function of this name.
  virtual bool hasFunction(std::string_view module, std::string_view name) = 0;

  // A module that is generated as the program runs. Equal texts give one module. The intrinsic "start" runs its top
  // level.
  virtual rt::Value addModule(std::unique_ptr<lang::SourceFile> file) = 0;

  virtual rt::Class& exceptionClass(std::string_view name) = 0;
  virtual Module& module() = 0;

  // The linker that this one gets its code from, in the end.
  virtual Linker& origin() { return *this; }
};

// Visits each node before those in its regions.
void walk(const Block& block, const std::function<void(Node&)>& visit);

// Replacements for values, and for the nodes that terminators name.
struct Mapping {
  Value* operator()(Value* value) const;
  void applyTo(Node& node) const;

  std::unordered_map<const Value*, Value*> values;
  std::unordered_map<const Node*, Node*> nodes;
};

// A deep copy with its operands mapped. The mapping gains what the node defines.
std::unique_ptr<Node> clone(const Node& node, Mapping& mapping);

}  // namespace taper::ir
