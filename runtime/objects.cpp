#include "runtime/objects.h"

#include <array>
#include <memory>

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
      type.module = tag == Tag::Tensor || tag == Tag::DType ? "torch" : "builtins";
      if (id != 0) type.base = &byTag[tag == Tag::Bool ? static_cast<unsigned>(Tag::Int) : 0];
    }
  }

  std::array<Class, kTagCount> byTag;
};

}  // namespace

std::string_view methodName(SpecialMethod method) {
  static constexpr std::array<std::string_view, kSpecialMethodCount> kNames = {
      "__repr__", "__str__", "__format__", "__eq__", "__hash__", "__lt__", "__le__", "__gt__", "__ge__"};
  return kNames[static_cast<unsigned>(method)];
}

bool Class::derivesFrom(const Class& other) const {
  const Class* type = this;
  while (type && type != &other) type = type->base;
  return type != nullptr || (intSlot && &other == &builtinClass(Tag::Int));
}

Class& builtinClass(Tag tag) {
  static BuiltinClasses classes;
  return classes.byTag[static_cast<unsigned>(tag)];
}

Class& objectClass() { return builtinClass(Tag::Unbound); }

Class& classOf(const Value& value) {
  return value.is(Tag::Instance) ? *value.as<Instance>().type : builtinClass(value.tag());
}

Instance::Instance(Class& of) : Object(kTag), type(&of), slotCount(of.slots.size()) {
  std::uninitialized_default_construct_n(slots().data(), slotCount);
}

Ref<Instance> Instance::make(Class& type) {
  return Ref<Instance>::adopt(new (::operator new(sizeof(Instance) + type.slots.size() * sizeof(Value)))
                                  Instance(type));
}

Function::Function(std::uint32_t identity, Value text, std::uint32_t count)
    : Object(kTag), id(identity), captureCount(count), name(std::move(text)) {}

Ref<Function> Function::make(std::uint32_t id, Value name, std::span<const Value> captures) {
  auto* function =
      new (::operator new(sizeof(Function) + captures.size_bytes())) Function(id, std::move(name), captures.size());
  std::uninitialized_copy(captures.begin(), captures.end(), function->captures().data());
  return Ref<Function>::adopt(function);
}

Ref<Cell> Cell::make(Value initial) { return Ref<Cell>::adopt(new Cell(std::move(initial))); }

}  // namespace taper::rt
