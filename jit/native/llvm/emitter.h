// Prints a unit as LLVM IR. Each slot is a pair of stack variables, which LLVM's passes turn into registers.
#pragma once

#include <map>

#include "jit/native/compiled.h"
#include "jit/native/llvm/values.h"

namespace taper::jit::native {

class Emitter : ValueBuilder {
 public:
  Emitter(Compiled& compiled, llvm::Module& module);

  // Adds the unit's entry under this name.
  void run(const std::string& name);

 private:
  struct Variable {
    llvm::AllocaInst* tag = nullptr;
    llvm::AllocaInst* bits = nullptr;
  };

  using ExitList = std::pair<Slots, llvm::PHINode*>;  // What an exit saves, and its cause.

  // In emit_frames.cpp: entries, exits and calls.
  void begin(const std::string& name);
  llvm::Function* addFunction(const std::string& name, llvm::FunctionType* type);
  void addEntry(const std::string& name);
  llvm::BasicBlock* exitFor(const Cause& cause);
  llvm::PHINode* saveSlots(std::span<const ExitList> exits, std::size_t saved);
  void finishExits();
  void guard(llvm::Value* holds, std::uint8_t doubt = 0);
  void guardUsual(llvm::Value* holds) { guard(holds, interpreter::kUnusual); }
  void guardTo(llvm::Value* holds, const Cause& cause);
  void guardUninterrupted();
  void markPosition();
  void publishFrame();
  llvm::Value* scratch(std::size_t index);
  llvm::Value* passOperands();
  void takeReturned(llvm::Value* returned, bool hasEffects);
  void emitCall();
  void emitDispatch();
  static interpreter::Returned runOperator(const ir::OpDef* op, const rt::Value* operands, std::size_t count) noexcept;
  void emitKernel();
  void emitReturn();

  // In emit_flow.cpp: slots and edges.
  llvm::AllocaInst* addVariable(llvm::Type* type, std::size_t count = 1);
  Variable& variableOf(SlotId slot);
  Item read(SlotId slot, bool mayBeEmpty = false);
  void write(SlotId slot, const Item& item);
  Item operand(std::size_t index);
  bool diesOn(const Edge* edge, SlotId slot) const;
  Item own(SlotId slot, Item item, const Edge* edge);
  Item take(std::size_t index);
  void drop(const Item& item);
  void dropAll(const Edge* edge);
  void give(const Item& item) { results_.push_back(item); }
  void give(rt::Tag own, llvm::Value* value) { give(of(own, value)); }
  void giveLoaded(Item item);
  void haveEffect() { checkpoint_ = kNone; }
  void follow(const Edge& edge);
  void followIf(llvm::Value* condition, const Edge& edge);
  llvm::BasicBlock* blockOf(NodeId node);
  void emitNode();

  // In emit_regions.cpp.
  class RegionEmitter;
  void emitRegion();

  // In emit_numbers.cpp. False for any other instruction.
  bool emitNumber();
  llvm::Value* checked(llvm::Intrinsic::ID operation, llvm::Value* a, llvm::Value* b);
  llvm::Value* divideFloor(llvm::Value* a, llvm::Value* b, bool givesRest);
  llvm::Value* exactly(const Item& number);
  void giveFinite(llvm::Value* number);

  // In emit_objects.cpp.
  void emitObject();
  bool emitList();
  bool emitText();
  bool emitTable();
  llvm::Value* locate(llvm::Value* length);
  llvm::Value* listKind();
  llvm::Value* listItem(llvm::Value* index, rt::Tag kind);
  Item loadFromList(llvm::Value* index);
  void storeBare(const Item& item, llvm::Value* index);
  void emitListSet();
  void emitAppend();
  llvm::Value* trailing(std::size_t countAt, std::size_t objectBytes);
  void emitNewTuple();
  void emitNewInstance();
  void overwrite(llvm::Value* place, Area area, bool isInContainer);
  void noteStore(const Item& stored);
  llvm::Value* newObject(rt::Tag own, std::size_t bytes);
  llvm::Value* dispatchId(const Item& item, rt::Tag own);
  llvm::Value* textsAreEqual();
  llvm::Value* codeOfCharacter();
  void emitLookup();
  void giveCharacter(llvm::Value* code);
  llvm::Value* probe();
  void emitInsert();

  Compiled& compiled_;
  const Unit& unit_;
  interpreter::Machine& machine_;
  llvm::Module& module_;
  llvm::Function* function_ = nullptr;
  bool isRecursive_ = false;
  llvm::Value* caller_ = nullptr;
  llvm::Value* depth_ = nullptr;
  llvm::Value* frame_ = nullptr;
  llvm::Value* scratch_ = nullptr;
  std::vector<Variable> variables_;
  std::vector<llvm::BasicBlock*> blocks_;
  std::vector<NodeId> checkpoints_;  // For each node with one way in, what it inherits.
  std::map<NodeId, llvm::PHINode*> exits_;

  // Of the node in hand.
  NodeId id_ = 0;
  const Node* node_ = nullptr;
  NodeId checkpoint_ = kNone;  // A guard exits to this node, which has fewer exits to make than if each had its own.
  std::vector<Item> results_;
  Slots consumed_;
  std::vector<Item> dropped_;
  bool mayHaveChores_ = false;
  bool sharesOperands_ = false;  // It has several paths, so none may take an operand's own reference.
};

}  // namespace taper::jit::native
