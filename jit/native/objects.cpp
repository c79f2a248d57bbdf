// The planner's slots and virtual objects.
#include "interpreter/generator.h"
#include "jit/native/planner.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::jit::native {
namespace {

using Kind = Node::Kind;
using rt::Tag;
using rt::Value;

constexpr std::size_t kMostFields = 16;
constexpr int kLargestGenerator = 200;
constexpr std::size_t kFirstCapture = 2;

rt::Class* classIn(const Slot& slot) {
  return slot.constant && slot.constant->is(Tag::Class) && !slot.constant->as<rt::Class>().isLocal()
             ? &slot.constant->as<rt::Class>()
             : nullptr;
}

}  // namespace

bool isDissolvable(const Value& value) {
  if (!value.is(Tag::Generator) || value.object()->references != 1) return false;
  const auto& generator = value.as<interpreter::Generator>();
  return generator.code() && !generator.code()->cleansUp && generator.next() != 0;
}

SlotId Planner::addSlot(bool isOptional) {
  unit_->slots.push_back({.isOptional = isOptional});
  return static_cast<SlotId>(unit_->slots.size()) - 1;
}

SlotId Planner::constantSlot(const Value& lasting) {
  const auto [entry, isNew] = constants_.try_emplace({lasting.tag(), lasting.bits()}, unit_->slots.size());
  const bool isCharacter = !lasting.is(Tag::Str) || rt::textOf(lasting).size() == 1;
  if (isNew)
    unit_->slots.push_back({only(lasting.tag()), &lasting, kNone, lasting.isObject(), isCharacter,
                            lasting.isObject() && lasting.object()->references == rt::Object::kImmortal});
  return entry->second;
}

SlotId Planner::constantOf(Value value) {
  const auto known = constants_.find({value.tag(), value.bits()});
  return known != constants_.end() ? known->second : constantSlot(unit_->constants.emplace_back(std::move(value)));
}

SlotId Planner::slotOf(int context, interpreter::Register operand) {
  Context& frame = unit_->contexts[context];
  if (operand < 0) return constantSlot(frame.code->constants[~operand]);
  SlotId& slot = frame.registers[operand];
  return slot == kNone ? slot = addSlot() : slot;
}

void Planner::flow(SlotId to, Slot from, Tags bound) {
  const Tags tags = from.tags & bound;
  if (tags == 0) return;
  Slot& slot = unit_->slots[to];
  const Slot before = slot;
  const bool staysConstant =
      slot.tags == 0 || (slot.constant && from.constant && slot.constant->isSame(*from.constant));
  slot.constant = staysConstant ? from.constant : nullptr;
  slot.tags |= tags;
  slot.isCharacter = slot.isCharacter && (from.isCharacter || (tags & only(Tag::Str)) == 0);
  if ((tags & kObjects) != 0) {
    slot.holdsRealObjects = slot.holdsRealObjects || from.holdsRealObjects;
    if (slot.object == kNone) slot.object = from.object;
    if (from.object != kNone && from.object != slot.object) meet(slot.object, from.object);
    if (slot.holdsRealObjects) escape(slot.object);
  }
  hasChanged_ = hasChanged_ || slot.tags != before.tags || !slot.constant != !before.constant ||
                slot.object != before.object || slot.holdsRealObjects != before.holdsRealObjects ||
                slot.isCharacter != before.isCharacter;
}

// A loop's own generator was made before the loop became hot. If nothing else has it, it is taken apart at each entry.
void Planner::seed(SlotId slot, const ir::Type& type, const Value* value, int key) {
  const bool dissolves = value && isDissolvable(*value) && (type.tags() & kObjects) == only(Tag::Generator);
  auto* const running = dissolves ? &value->as<interpreter::Generator>() : nullptr;
  Code* const code = running && !surveyOf(*running->code()).handlesExceptions ? running->code() : nullptr;
  const int object = code ? objectAt(key, Tag::Generator, nullptr, code->registers.size(), code) : kNone;
  unit_->slots[slot].isOwned = unit_->loop != nullptr;
  if (object == kNone) return flowAnything(slot, type.tags());
  flow(slot, {.tags = type.tags(), .object = object});
  Virtual& generator = unit_->objects[object];
  flowAnything(generator.state, only(Tag::Int));
  interpreter::RegisterSet kept;
  for (Address address = 0; address < code->instructions.size(); ++address) {
    if (code->instructions[address].original != Opcode::Yield) continue;
    addState(generator, address + 1);
    kept = kept + surveyOf(*code).live[address + 1];
  }
  for (const interpreter::Register each : kept)
    seed(generator.fields[each], code->registers[each], &running->heldValues()[each], findings_.keyOf(key, each, code));
}

void Planner::escape(int object) {
  if (object == kNone || !findings_.escaped.insert(objectKeys_[object]).second) return;
  findings_.areNew = true;
  // A real generator's registers are not slots at all.
  if (unit_->objects[object].tag == Tag::Generator) return;
  for (const SlotId field : unit_->objects[object].fields) escape(unit_->slots[field].object);
}

void Planner::meet(int object, int other) {
  const Virtual& a = unit_->objects[object];
  const Virtual& b = unit_->objects[other];
  if (a.tag != b.tag || a.type != b.type || a.code != b.code || a.fields.size() != b.fields.size())
    return escape(object), escape(other);
  findings_.merged[std::max(objectKeys_[object], objectKeys_[other])] =
      std::min(objectKeys_[object], objectKeys_[other]);
  findings_.areNew = true;
}

int Planner::objectAt(int key, Tag tag, rt::Class* type, std::size_t fields, Code* code) {
  while (!findings_.escaped.contains(key) && findings_.merged.contains(key)) key = findings_.merged.at(key);
  if (findings_.escaped.contains(key) || (!code && fields > kMostFields)) return kNone;
  const auto [entry, isNew] = objects_.try_emplace(key, unit_->objects.size());
  if (!isNew) {
    const Virtual& known = unit_->objects[entry->second];
    if (known.tag == tag && known.type == type && known.code == code && known.fields.size() == fields)
      return entry->second;
    return escape(entry->second), kNone;
  }
  Virtual& object = unit_->objects.emplace_back(Virtual{.tag = tag, .type = type, .self = addSlot(), .code = code});
  objectKeys_.push_back(key);
  unit_->slots[object.self] = {.tags = only(tag), .object = entry->second};
  while (object.fields.size() < fields) object.fields.push_back(addSlot(true));
  if (code) object.state = addSlot(true), surveyOf(*code);
  return entry->second;
}

void Planner::addState(Virtual& generator, std::int64_t state) {
  if (std::ranges::count(generator.states, state) == 0) generator.states.push_back(state), hasChanged_ = true;
}

// False if the object has to be real.
bool Planner::make(Node& node, Tag tag, rt::Class* type, const Slots& values, Code* code) {
  const int key = findings_.keyOf(contextKeys_[node.context], node.address, nullptr);
  const int id = objectAt(key, tag, type, code ? code->registers.size() : values.size(), code);
  if (id == kNone) return false;
  Virtual& object = unit_->objects[made_[&node] = id];
  std::vector<Move> moves{{resultOf(node), object.self}};
  for (std::size_t index = 0; index < values.size(); ++index) moves.push_back({object.fields[index], values[index]});
  if (code) addState(object, 0), moves.push_back({object.state, constantOf(Value::ofInt(0))});
  goOn(node, std::move(moves));
  return true;
}

std::optional<Slots> Planner::itemsOf(SlotId tuple) {
  const Slot slot = unit_->slots[tuple];
  if (slot.object != kNone) return unit_->objects[slot.object].fields;
  if (!slot.constant) return std::nullopt;
  Slots items;
  for (const Value& item : slot.constant->as<rt::Tuple>().items()) items.push_back(constantSlot(item));
  return items;
}

bool Planner::visitMaker(Node& node) {
  switch (node.instruction->original) {
    case Opcode::TupleNew: return make(node, Tag::Tuple, nullptr, node.operands);
    case Opcode::CellNew: return make(node, Tag::Cell, nullptr, node.operands);
    case Opcode::FunctionNew: return make(node, Tag::Function, nullptr, node.operands);
    case Opcode::InstanceNew: {
      rt::Class* type = classIn(unit_->slots[node.operands[0]]);
      return type && make(node, Tag::Instance, type, Slots(type->slots.size(), constantOf({})));
    }
    case Opcode::TupleDerive: {
      rt::Class* type = classIn(unit_->slots[node.operands[1]]);
      const std::optional<Slots> items = itemsOf(node.operands[0]);
      return type && items && make(node, Tag::Tuple, type, *items);
    }
    case Opcode::TupleConcat: {
      std::optional<Slots> items = itemsOf(node.operands[0]);
      const std::optional<Slots> more = itemsOf(node.operands[1]);
      if (items && more) items->insert(items->end(), more->begin(), more->end());
      return items && more && make(node, Tag::Tuple, nullptr, *items);
    }
    default: return false;
  }
}

// True if the instruction comes to nothing but moves.
bool Planner::visitUser(Node& node) {
  const Opcode opcode = node.instruction->original;
  if (opcode == Opcode::Keep) return give(node, constantOf(Value::none())), true;
  const int id = node.operands.empty() ? kNone : unit_->slots[node.operands.front()].object;
  if (id == kNone) return false;
  // One that returns anything else is not virtual.
  if (node.instruction->node->op->name() == "generator.result") return give(node, constantOf(Value::none())), true;
  const Virtual& object = unit_->objects[id];
  const auto field = [&](std::size_t first) {
    const Value* index = unit_->slots[node.operands[1]].constant;
    return index && index->bits() < object.fields.size() - first ? object.fields[first + index->bits()] : kNone;
  };
  const auto get = [&](SlotId slot) { return slot != kNone && (give(node, slot), true); };
  const auto set = [&](SlotId slot) {
    if (slot != kNone) goOn(node, {{slot, node.operands.back()}, {resultOf(node), constantOf(Value::none())}});
    return slot != kNone;
  };
  switch (opcode) {
    case Opcode::TupleGet:
    case Opcode::InstanceGet: return get(field(0));
    case Opcode::FunctionCapture: return get(field(kFirstCapture));
    case Opcode::FunctionId:
    case Opcode::CellGet: return get(object.fields.front());
    case Opcode::InstanceSet: return set(field(0));
    case Opcode::CellSet: return set(object.fields.front());
    case Opcode::TupleLength: return get(constantOf(Value::ofInt(std::ssize(object.fields))));
    case Opcode::TypeOf:
      return object.type && node.operandTags.front() == only(object.tag) &&
             get(constantOf(Value::ofObject(*object.type)));
    default: return false;
  }
}

// Each place that resumes a generator has its own copy of the code, and they share the registers.
bool Planner::visitResume(Node& node) {
  const int id = unit_->slots[node.operands.front()].object;
  if (id == kNone) return false;
  const Virtual& generator = unit_->objects[id];
  const auto [entry, isNew] = children_.try_emplace({node.context, node.address, generator.code}, kNone);
  if (isNew && hasRoom(node, *generator.code, kLargestGenerator)) {
    entry->second = addContext({generator.code, generator.fields, node.context, node.address, id,
                                unit_->contexts[node.context].depth + generator.code->depth},
                               findings_.keyOf(objectKeys_[id], 0, generator.code));
  }
  if (entry->second == kNone) return false;
  for (const std::int64_t state : generator.states) {
    state == Virtual::kEnded ? give(node, constantOf({})) : node.edges.push_back({nodeAt(entry->second, state)});
    node.edges.back().state = state;
  }
  node.operands = {generator.state};
  node.operandTags = {only(Tag::Int)};
  node.kind = Kind::Switch;
  return true;
}

void Planner::findHeld(Node& node) {
  std::set<SlotId> held;
  std::set<int> objects;
  std::vector<SlotId> pending;
  const auto addLive = [&](const Code& code, const Slots& registers, Address address) {
    for (const interpreter::Register each : unit_->liveAt(code, address)) pending.push_back(registers[each]);
  };
  Address address = node.address;
  for (int each = node.context; each != kNone;
       address = unit_->contexts[each].call, each = unit_->contexts[each].parent) {
    addLive(*unit_->contexts[each].code, unit_->contexts[each].registers, address);
    objects.insert(unit_->contexts[each].generator);
  }
  while (!pending.empty()) {
    const SlotId id = pending.back();
    pending.pop_back();
    if (id == kNone || unit_->slots[id].constant || unit_->slots[id].tags == 0 || !held.insert(id).second) continue;
    if (unit_->slots[id].object == kNone || !objects.insert(unit_->slots[id].object).second) continue;
    const Virtual& object = unit_->objects[unit_->slots[id].object];
    object.code ? pending.push_back(object.state)
                : void(pending.insert(pending.end(), object.fields.begin(), object.fields.end()));
    for (const std::int64_t state : object.states) {
      if (state != Virtual::kEnded) addLive(*object.code, object.fields, state);
    }
  }
  node.held.assign(held.begin(), held.end());
  if (const auto made = made_.find(&node); made != made_.end() && objects.contains(made->second)) escape(made->second);
}

}  // namespace taper::jit::native
