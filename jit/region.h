// A stretch of a function's bytecode, specialised into guards and a flat graph.
//
// A region changes nothing that existed before it: it ends before the first instruction of its own frame that would,
// or that depends on the elements of a tensor. So when a guard fails, or anything in a region raises, the interpreter
// can simply run the same instructions itself.
#pragma once

#include "interpreter/bytecode.h"
#include "jit/history.h"

namespace taper::jit {

struct Region {
  struct Operator {
    const ir::OpDef* op;
    lang::Span span;
  };

  ir::Function function;  // From the inputs to the outputs, and then to any results that are dropped.
  std::vector<interpreter::Register> inputs;
  std::vector<interpreter::Register> outputs;
  std::vector<interpreter::Register> released;
  interpreter::Address resume = 0;
  int instructions = 0;             // That the interpreter would run.
  std::vector<Operator> operators;  // Those on tensors that the interpreter would run, in order, without the views.
  std::unordered_map<const ir::Value*, std::string> paths;  // Of the tensors from outside.
  History* history = nullptr;
  Liberty liberty = Liberty::Winograd;
};

// Why a region does not go on, or does not start.
struct Obstacle {
  std::string what;  // Empty at the end of a function or of a loop's body.
  lang::Span where;  // The latest in the user's own code.
  bool followsTensors = false;
};

}  // namespace taper::jit
