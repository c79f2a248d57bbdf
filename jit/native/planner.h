// One attempt at a unit. It follows the flow of values until nothing changes, taking each object for virtual unless an
// earlier attempt has found otherwise. Private to this folder.
#pragma once

#include <map>
#include <set>

#include "jit/native/plan.h"

namespace taper::jit::native {

// What the attempts have learnt. A key names a context or an instruction by the calls that lead to it.
struct Findings {
  int keyOf(int outer, Address address, const Code* code) {
    return keys.try_emplace({outer, address, code}, keys.size()).first->second;
  }

  std::map<std::tuple<int, Address, const Code*>, int> keys;
  std::set<int> escaped;
  std::map<int, int> merged;  // Instructions that make the same virtual object as another.
  bool areNew = false;
};

class Planner {
 public:
  Planner(const Request& request, Surveys& surveys, CompiledTier& regions, Findings& findings)
      : request_(request), surveys_(surveys), regions_(regions), findings_(findings) {}

  // Null if it is not for native code, or if there are new findings.
  std::unique_ptr<Unit> run();

 private:
  // In planner.cpp: the flow of control.
  const Survey& surveyOf(const Code& code);
  int addContext(Context context, int key);
  NodeId nodeAt(int context, Address address);
  void visit(Node& node);
  bool leaves(const Node& node) const;
  bool visitSite(Node& node);
  void visitForm(Node& node);
  void visitCall(Node& node);
  void visitReturn(Node& node);
  int inlined(const Node& node, Code& callee);
  bool hasRoom(const Node& node, const Code& callee, int largest);
  void goOn(Node& node, std::vector<Move> moves = {});
  void give(Node& node, SlotId value) { goOn(node, {{resultOf(node), value}}); }
  void compute(Node& node, Node::Kind kind, Tags tags);
  void orderNodes();

  // In objects.cpp: slots and virtual objects.
  SlotId addSlot(bool isOptional = false);
  SlotId constantSlot(const rt::Value& lasting);
  SlotId constantOf(rt::Value value);
  SlotId slotOf(int context, interpreter::Register operand);
  SlotId resultOf(const Node& node) { return slotOf(node.context, node.instruction->result); }
  void flow(SlotId to, Slot from, Tags bound = ~Tags{0});
  void flowAnything(SlotId to, Tags tags) { flow(to, {.tags = tags, .holdsRealObjects = true, .isCharacter = false}); }
  void seed(SlotId slot, const ir::Type& type, const rt::Value* value, int key);
  void escape(int object);
  void meet(int object, int other);
  int objectAt(int key, rt::Tag tag, rt::Class* type, std::size_t fields, Code* code = nullptr);
  bool make(Node& node, rt::Tag tag, rt::Class* type, const Slots& values, Code* code = nullptr);
  bool visitMaker(Node& node);
  bool visitUser(Node& node);
  bool visitResume(Node& node);
  void addState(Virtual& generator, std::int64_t state);
  std::optional<Slots> itemsOf(SlotId tuple);
  void findHeld(Node& node);

  const Request& request_;
  Surveys& surveys_;
  CompiledTier& regions_;
  Findings& findings_;
  std::unique_ptr<Unit> unit_ = std::make_unique<Unit>();
  std::vector<int> contextKeys_;
  std::vector<int> objectKeys_;
  std::map<int, int> objects_;  // By key.
  std::map<std::pair<int, Address>, NodeId> nodes_;
  std::map<std::tuple<int, Address, const Code*>, int> children_;
  std::map<std::pair<rt::Tag, std::uint64_t>, SlotId> constants_;
  std::map<const Node*, int> made_;
  int size_ = 0;
  bool hasChanged_ = false;
  bool isRefused_ = false;
};

}  // namespace taper::jit::native
