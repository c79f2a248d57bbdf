#include "jit/native/handover.h"

#include "interpreter/generator.h"
#include "jit/native/plan.h"
#include "runtime/sequences.h"

namespace taper::jit::native {
namespace {

using interpreter::Generator;
using interpreter::Register;
using interpreter::Resumption;
using rt::Tag;
using rt::Value;

Value* placeOf(const Node& node, SlotId slot, Value* buffer) {
  return std::ranges::binary_search(node.held, slot) ? buffer + slot : nullptr;
}

bool fits(const Unit& unit, SlotId slot, const Value& value) {
  if (unit.slots[slot].object == kNone || !value.isObject()) return true;
  const Virtual& object = unit.objects[unit.slots[slot].object];
  if (!isDissolvable(value) || value.as<Generator>().code() != object.code) return false;
  auto& generator = value.as<Generator>();
  return std::ranges::all_of(unit.liveAt(*object.code, generator.next()), [&](Register each) {
    return fits(unit, object.fields[each], generator.heldValues()[each]);
  });
}

void moveIn(const Unit& unit, SlotId slot, Value value, Value* buffer, Husks& husks) {
  const Node& entry = unit.nodes.front();
  Value* const place = placeOf(entry, slot, buffer);
  if (!place) return;
  if (unit.slots[slot].object == kNone || !value.isObject()) return void(new (place) Value(std::move(value)));
  const Virtual& object = unit.objects[unit.slots[slot].object];
  auto& generator = value.as<Generator>();
  new (place) Value(Value::adopt(Tag::Generator, 0));
  moveIn(unit, object.state, Value::ofInt(generator.next()), buffer, husks);
  for (const Register each : unit.liveAt(*object.code, generator.next()))
    moveIn(unit, object.fields[each], std::move(generator.heldValues()[each]), buffer, husks);
  // It would have released what it last yielded as it resumed, and may now resume past there.
  for (Value& rest : generator.heldValues().first(object.code->registers.size())) rest.clear();
  husks.emplace_back(unit.slots[slot].object, std::move(value));
}

class Rebuilder {
 public:
  Rebuilder(const Unit& unit, const Node& node, Value* buffer, Husks husks)
      : unit_(unit), node_(node), buffer_(buffer), husks_(std::move(husks)) {
    for (const SlotId slot : node.held) {
      if (const Tags tags = unit.slots[slot].heldTags(); std::has_single_bit(tags))
        new (buffer + slot) Value(Value::adopt(static_cast<Tag>(std::countr_zero(tags)), buffer[slot].bits()));
    }
  }
  Rebuilder(const Rebuilder&) = delete;
  Rebuilder& operator=(const Rebuilder&) = delete;

  ~Rebuilder() {
    for (const SlotId slot : node_.held) {
      if (unit_.slots[slot].isOwned) buffer_[slot].clear();
    }
  }

  Resumption run(Value* registers) {
    Resumption from{node_.address};
    const Context* context = &unit_.contexts[node_.context];
    for (; context->parent != kNone; context = &unit_.contexts[context->parent]) {
      auto inner = std::make_unique<Resumption::Inner>(context->code);
      if (context->generator != kNone) inner->generator = &objectOf(context->generator).as<Generator>();
      if (!inner->generator) inner->registers.resize(context->code->frameSize);
      fill(*context->code, context->registers, from.address,
           inner->generator ? inner->generator->heldValues().data() : inner->registers.data());
      inner->from = std::move(from);
      from = {context->call, false, std::move(inner)};
    }
    fill(*context->code, context->registers, from.address, registers);
    return from;
  }

 private:
  void fill(const Code& code, const Slots& slots, Address address, Value* registers) {
    for (const Register each : unit_.liveAt(code, address)) registers[each] = valueOf(slots[each]);
  }

  Value valueOf(SlotId id) {
    if (id == kNone) return {};
    const Slot& slot = unit_.slots[id];
    const Value* value = slot.constant ? slot.constant : placeOf(node_, id, buffer_);
    if (!value) return {};
    return slot.object != kNone && value->isObject() ? objectOf(slot.object) : *value;
  }

  bool isRunning(int generator) const {
    int context = node_.context;
    while (context != kNone && unit_.contexts[context].generator != generator) context = unit_.contexts[context].parent;
    return context != kNone;
  }

  // An object that can change is made before its fields are, since they may lead back to it.
  Value objectOf(int id) {
    made_.resize(unit_.objects.size());
    if (made_[id].isBound()) return made_[id];
    const Virtual& object = unit_.objects[id];
    if (object.code) return makeGenerator(id);
    if (object.tag == Tag::Instance) made_[id] = rt::Instance::make(*object.type);
    if (object.tag == Tag::Cell) made_[id] = rt::Cell::make({});
    std::vector<Value> fields;
    fields.reserve(object.fields.size());
    for (const SlotId field : object.fields) fields.push_back(valueOf(field));
    if (object.tag == Tag::Instance) {
      for (std::size_t slot = 0; slot < fields.size(); ++slot) made_[id].as<rt::Instance>().set(slot, fields[slot]);
    } else if (object.tag == Tag::Cell) {
      made_[id].as<rt::Cell>().noteStore(made_[id].as<rt::Cell>().value = fields.front());
    } else if (!made_[id].isBound()) {
      made_[id] = object.tag == Tag::Tuple
                      ? Value(rt::Tuple::make(fields, object.type))
                      : rt::Function::make(fields[0].asInt(), fields[1], std::span(fields).subspan(2));
    }
    return made_[id];
  }

  Value makeGenerator(int id) {
    const Virtual& object = unit_.objects[id];
    const auto husk = std::ranges::find(husks_, id, &Husks::value_type::first);
    made_[id] = husk != husks_.end()
                    ? husk->second
                    : rt::Ref<Generator>::adopt(new Generator(*object.code->machine, *object.code, {}));
    auto& generator = made_[id].as<Generator>();
    if (isRunning(id)) return made_[id];
    const std::int64_t state = valueOf(object.state).asInt();
    if (state == Virtual::kEnded) return generator.abandon(), made_[id];
    generator.suspendAt(state);
    fill(*object.code, object.fields, state, generator.heldValues().data());
    return made_[id];
  }

  const Unit& unit_;
  const Node& node_;
  Value* buffer_;
  Husks husks_;
  std::vector<Value> made_;
};

}  // namespace

bool handIn(const Unit& unit, Value* registers, Value* buffer, Husks& husks) {
  const Slots& slots = unit.contexts.front().registers;
  const interpreter::RegisterSet& live = unit.liveAt(unit.code(), unit.loop->head);
  if (!std::ranges::all_of(live, [&](Register each) { return fits(unit, slots[each], registers[each]); })) return false;
  for (const SlotId slot : unit.nodes.front().held) new (buffer + slot) Value();
  // The exception that is being handled stays where the interpreter will look for it.
  const Register handling = unit.code().instructions[unit.loop->last].handling;
  for (const Register each : live)
    moveIn(unit, slots[each], each == handling ? Value(registers[each]) : std::move(registers[each]), buffer, husks);
  return true;
}

Resumption handOut(const Unit& unit, const Node& node, Value* buffer, Value* registers, Husks husks) {
  if (const Register handling =
          unit.loop ? unit.code().instructions[unit.loop->last].handling : interpreter::kNoRegister;
      handling != interpreter::kNoRegister)
    registers[handling].clear();
  return Rebuilder(unit, node, buffer, std::move(husks)).run(registers);
}

}  // namespace taper::jit::native
