#include "runtime/objects.h"

#include <array>
#include <memory>

#include "runtime/sequences.h"

namespace taper::rt {
namespace {

struct BuiltinClasses {
  BuiltinClasses() {
    for (unsigned id = 0; id < kTagCount; ++id) {
      Class& type = byTag[id];
      const auto tag = static_cast<Tag>(id);
      type.id = id;
      type.name = id == 0 ? "object" : tagName(tag);
      if (tag == Tag::None || tag == Tag::NotImplemented) type.name += "Type";
      type.qualifiedName = type.name;
      type.module = tag == Tag::Tensor || tag == Tag::DType ? "torch" : "builtins";
      if (id != 0) type.base = &byTag[tag == Tag::Bool ? static_cast<unsigned>(Tag::Int) : 0];
    }
  }

  std::array<Class, kTagCount> byTag;
};

}  // namespace

std::string_view methodName(SpecialMethod method) {
  static constexpr std::array<std::string_view, kSpecialMethodCount> kNames = {
      "__repr__", "__str__", "__format__", "__deepcopy__", "__eq__",
      "__hash__", "__lt__",  "__le__",     "__gt__",       "__ge__"};
  return kNames[static_cast<unsigned>(method)];
}

bool Class::derivesFrom(const Class& other) const {
  const Class* type = this;
  while (type && type != &other) type = type->base;
  return type != nullptr || (valueSlot && &other == &builtinClass(valueTag));
}

Ref<Class> Class::makeLocal(const ClassLayout& layout, Class& base, std::size_t variableCount) {
  auto type = Ref<Class>::adopt(new Class);
  type->references = 1;
  static_cast<ClassLayout&>(*type) = layout;
  type->base = &base;
  type->variables.resize(variableCount);
  type->variables.push_back(Value::ofObject(base));
  return type;
}

Class& builtinClass(Tag tag) {
  static BuiltinClasses classes;
  return classes.byTag[static_cast<unsigned>(tag)];
}

Class& objectClass() { return builtinClass(Tag::Unbound); }

Class& classOf(const Value& value) {
  if (value.is(Tag::Tuple) && value.as<Tuple>().type) return *value.as<Tuple>().type;
  return value.is(Tag::Instance) ? *value.as<Instance>().type : builtinClass(value.tag());
}

Instance::Instance(Class& of) : Container(kTag), slotCount(of.slots.size()), type(&of) {
  retain(type);
  std::uninitialized_default_construct_n(slots().data(), slotCount);
}

Ref<Instance> Instance::make(Class& type) {
  return Ref<Instance>::adopt(new (allocateBlock(sizeof(Instance) + type.slots.size() * sizeof(Value))) Instance(type));
}

Function::Function(std::uint32_t identity, Value text, std::uint32_t count)
    : Object(kTag), id(identity), captureCount(count), name(std::move(text)) {}

Ref<Function> Function::make(std::uint32_t id, Value name, std::span<const Value> captures) {
  auto* function =
      new (allocateBlock(sizeof(Function) + captures.size_bytes())) Function(id, std::move(name), captures.size());
  std::uninitialized_copy(captures.begin(), captures.end(), function->captures().data());
  return Ref<Function>::adopt(function);
}

Ref<Function> Function::bind(std::uint32_t id, Value name, const Value& receiver) {
  Ref<Function> method = make(id, std::move(name), {&receiver, 1});
  method->isMethod = true;
  return method;
}

Ref<Cell> Cell::make(Value initial) { return Ref<Cell>::adopt(new Cell(std::move(initial))); }

}  // namespace taper::rt
