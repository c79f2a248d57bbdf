#include "runtime/copy.h"

#include <algorithm>

#include "runtime/bytes.h"
#include "runtime/cpu/blocks.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/sequences.h"
#include "runtime/tensor/views.h"

namespace taper::rt {
namespace {

// Makes a new object like `original`, shows it to `made` while it is still empty, and fills it through `item`.
template <typename Made, typename Item>
Value copyWith(const Value& original, Made made, Item item) {
  switch (original.tag()) {
    case Tag::ByteArray: return made(Bytes::make(original.as<Bytes>().data, Tag::ByteArray));
    case Tag::List: {
      const Value copy = made(List::make());
      for (const Value& each : original.as<List>().items()) copy.as<List>().append(item(each));
      return copy;
    }
    case Tag::Dict:
    case Tag::Set: {
      const Value copy = made(Dict::make(original.tag()));
      const std::span<const Dict::Entry> entries = original.as<Dict>().entries();
      for (const Dict::Entry& entry : std::vector(entries.begin(), entries.end())) {
        if (entry.key.isBound()) copy.as<Dict>().set(item(entry.key), item(entry.value));
      }
      return copy;
    }
    case Tag::Instance: {
      Class& type = classOf(original);
      if (type.isEnum) return original;
      const Value copy = made(Instance::make(type));
      for (std::size_t slot = 0; slot < type.slots.size(); ++slot) {
        const Value held = original.as<Instance>().slots()[slot];
        copy.as<Instance>().set(slot, slot == type.valueSlot ? copyWith(held, made, item) : item(held));
      }
      return made(copy);
    }
    case Tag::Tensor:
      return made(
          Tensor::on(original.as<Tensor>().storage, original.as<Tensor>().layout, original.as<Tensor>().offset));
    case Tag::Generator: raise(ErrorKind::TypeError, "cannot copy a generator");
    default: return original;
  }
}

Value copyOfTensor(const Tensor& tensor) {
  const Layout& layout = tensor.layout;
  const std::int64_t extent = layout.count() == 0 ? 0 : lastOffset(layout) + 1;
  const Ref<Tensor> flat = Tensor::allocate(Layout::contiguous(layout.dtype, {extent}).on(layout.device));
  tensor.address();  // Raises for an abstract tensor.
  copyElements(tensor.view({extent}, {1}), *flat);
  return Tensor::on(flat->storage, layout);
}

}  // namespace

Value shallowCopy(const Value& value) {
  return copyWith(value, [](Value made) { return made; }, std::identity());
}

Value deepCopy(const Value& value, Dict& memo) {
  if (!value.isObject() || value.is(Tag::Str)) return value;
  const Value identity = Value::ofInt(value.asInt());
  if (Value known = memo.find(identity); known.isBound()) return known;
  const NestingGuard guard;
  const auto made = [&](Value copy) {
    if (copy.tag() == value.tag()) memo.set(identity, copy);
    return copy;
  };
  const auto item = [&](const Value& each) { return deepCopy(each, memo); };
  if (const std::optional<Value> own = callSpecial(SpecialMethod::DeepCopy, {value, Value::ofObject(memo)})) {
    if (dispatchKey(*own) != dispatchKey(value))
      raise(ErrorKind::TypeError, "__deepcopy__ must return a '{}', not '{}'", typeName(value), typeName(*own));
    return made(*own);
  }
  switch (value.tag()) {
    case Tag::Tensor: return made(copyOfTensor(value.as<Tensor>()));
    case Tag::Tuple: {
      std::vector<Value> items = itemsOf(value);
      std::ranges::transform(items, items.begin(), item);
      const bool same = std::ranges::equal(items, value.as<Tuple>().items(), &Value::isSame);
      return same ? value : made(Tuple::make(items, value.as<Tuple>().type));
    }
    case Tag::Function: {
      auto& function = value.as<Function>();
      return function.isMethod ? Function::bind(function.id, function.name, item(function.captures().front())) : value;
    }
    case Tag::Native: return value.as<Extension>().copy();
    default: return copyWith(value, made, item);
  }
}

}  // namespace taper::rt
