#include "archive/pickle/callables.h"

#include "archive/pickle/format.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/tensor/views.h"
#include "runtime/text/codecs.h"

namespace taper::archive::pickle {
namespace {

using rt::DType;
using rt::Tag;
using rt::Tensor;
using rt::Value;
using Values = std::vector<Value>;

constexpr int kMostPartsOfKey = 64;

struct Step : rt::Extension {};

struct Global : Step {
  explicit Global(std::string text) : name(std::move(text)) {}
  std::string name;
};

// All the elements of a storage.
struct Elements : Step {
  Elements(rt::Ref<Tensor> all, std::string name) : tensor(std::move(all)), key(std::move(name)) {}
  rt::Ref<Tensor> tensor;
  std::string key;
};

struct Arguments : Step {
  explicit Arguments(Values all) : items(std::move(all)) {}
  Values items;
};

template <typename T, typename... Parts>
Value make(Parts... parts) {
  return rt::Ref<T>::adopt(new T(std::move(parts)...));
}

template <typename T>
const T* as(const Value& value) {
  return value.is(Tag::Native) ? dynamic_cast<const T*>(&value.as<rt::Extension>()) : nullptr;
}

const std::string& nameOf(const Value& value) {
  const auto* global = as<Global>(value);
  if (!global) refuse("uses a {} where it needs a name", rt::typeName(value));
  return global->name;
}

[[noreturn]] void refuseName(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (has("qtensor") || has("quantized") || has("per_tensor_affine") || has("per_channel_affine"))
    throw Refusal{"has quantised tensors, which Taper lacks", rt::ErrorKind::NotImplementedError};
  if (has("sparse")) throw Refusal{"has sparse tensors, which Taper lacks", rt::ErrorKind::NotImplementedError};
  if (name.starts_with("__torch__.torch.classes."))
    throw Refusal{fmt::format("needs the C++ class '{}', which Taper lacks", name), rt::ErrorKind::NotImplementedError};
  refuse("names '{}', which is not among the types that Taper loads", name.substr(0, 200));
}

[[noreturn]] void refuseDType(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  throw Refusal{
      fmt::format("has a tensor of the dtype torch.{}, which Taper lacks", name == "complexhalf" ? "complex32" : name),
      rt::ErrorKind::NotImplementedError};
}

// Refuses fewer than `least`, and pads with None up to `most`.
Values argumentsIn(const Value& tuple, std::size_t least, std::size_t most, std::string_view callee) {
  const auto* mixed = as<Arguments>(tuple);
  const bool isTuple = mixed || tuple.is(Tag::Tuple);
  const std::size_t count = mixed ? mixed->items.size() : isTuple ? tuple.as<rt::Tuple>().size : 0;
  if (!isTuple || count < least || count > most) refuse("gives {} the wrong arguments", callee);
  Values items = mixed ? mixed->items : rt::itemsOf(tuple);
  items.resize(most, Value::none());
  return items;
}

Value expect(const Value& value, Tag tag, std::string_view role) {
  if (!plain(value).is(tag)) refuse("has a {} for {}", rt::typeName(value), role);
  return value;
}

rt::Dims dimsIn(const Value& tuple, std::string_view role) {
  constexpr std::size_t kMostDimensions = 128;
  if (expect(tuple, Tag::Tuple, role).as<rt::Tuple>().size > kMostDimensions) refuse("has too many dimensions");
  rt::Dims dims;
  for (const Value& item : tuple.as<rt::Tuple>().items()) dims.append(expect(item, Tag::Int, role).asInt());
  return dims;
}

DType dtypeOfStorage(std::string_view name) {
  constexpr std::string_view kSuffix = "Storage";
  if (!name.starts_with("torch.") || !name.ends_with(kSuffix)) refuseName(name);
  name.remove_prefix(name.rfind('.') + 1);
  name.remove_suffix(kSuffix.size());
  if (name == "Untyped") return DType::UInt8;
  const auto* known = std::ranges::find(kStorageNames, name);
  if (known == kStorageNames.end()) refuseDType(std::string(name));
  return static_cast<DType>(known - kStorageNames.begin());
}

// From a storage, an offset, sizes, strides and whether it requires a gradient.
Value rebuildTensor(const Values& parts, const Value& dtype, const Value& marks) {
  const auto* elements = as<Elements>(parts[0]);
  if (!elements) refuse("has a tensor with no storage");
  if (const auto* unknown = as<Global>(dtype)) refuseDType(unknown->name.substr(unknown->name.rfind('.') + 1));
  if (marks.is(Tag::Dict) && marks.as<rt::Dict>().size() > 0)
    refuse("has a lazily conjugated or negated tensor; resolve it before saving");
  rt::Ref<Tensor> all = elements->tensor;
  if (!dtype.is(Tag::None)) {
    const DType wanted = expect(dtype, Tag::DType, "a dtype").asDType();
    if (all->dtype() != DType::UInt8 || wanted == DType::Bool) refuse("gives a storage a second dtype");
    const std::int64_t size = rt::sizeOf(wanted);
    if (std::bit_cast<std::uintptr_t>(all->address()) % size != 0) refuse("has an unaligned storage");
    all = Tensor::on(all->storage, rt::Layout::contiguous(wanted, {all->layout.count() / size}).on(all->layout.device));
  }
  const std::int64_t offset = expect(parts[1], Tag::Int, "an offset").asInt();
  const rt::Dims sizes = dimsIn(parts[2], "a tensor's sizes");
  const rt::Dims strides = dimsIn(parts[3], "a tensor's strides");
  rt::Ref<Tensor> tensor;
  try {
    tensor = rt::restride(*all, sizes, strides, offset);
  } catch (const rt::Error&) {
    refuse("has a tensor with sizes {}, strides {} and offset {}, which does not fit the {} elements of storage '{}'",
           rt::toString(sizes), rt::toString(strides), offset, all->layout.count(), elements->key);
  }
  if (parts[4].is(Tag::Bool) && parts[4].asBool() && rt::isInexact(tensor->dtype()))
    tensor->layout.tracking = rt::Tracking::Leaf;
  return tensor;
}

Value rebuildParameter(const Values& parts) {
  const auto& data = expect(parts[0], Tag::Tensor, "a parameter's data").as<Tensor>();
  rt::Layout layout = data.layout;
  const bool learns = expect(parts[1], Tag::Bool, "requires_grad").asBool() && rt::isInexact(layout.dtype);
  layout.tracking = learns ? rt::Tracking::Parameter : rt::Tracking::FrozenParameter;
  return Tensor::on(data.storage, layout, data.offset);
}

bool isSmall(const Value& key, int& budget) {
  const auto isSmallPart = [&](const Value& part) { return isSmall(part, budget); };
  return --budget >= 0 && (!key.is(Tag::Tuple) || std::ranges::all_of(key.as<rt::Tuple>().items(), isSmallPart));
}

// Protocol 2 has no opcodes for these.
std::optional<Value> callBuiltin(std::string_view name, const Value& arguments) {
  if (name == "_codecs.encode") {
    const Value text = expect(argumentsIn(arguments, 2, 2, name)[0], Tag::Str, "bytes");
    return rt::Bytes::make(
        refusing("has bytes above 255", [&] { return rt::Codec::named("latin1").encode(rt::textOf(text), "strict"); }));
  }
  if (name == "builtins.bytes" || name == "builtins.bytearray") {
    const Value data = argumentsIn(arguments, 0, 1, name)[0];
    return rt::Bytes::make(data.is(Tag::None) ? "" : expect(data, Tag::Bytes, "bytes").as<rt::Bytes>().data,
                           name == "builtins.bytes" ? Tag::Bytes : Tag::ByteArray);
  }
  if (name != "builtins.set") return std::nullopt;
  rt::Ref<rt::Dict> set = rt::Dict::make(Tag::Set);
  for (const Value& item : rt::itemsOf(expect(argumentsIn(arguments, 1, 1, name)[0], Tag::List, "a set's items")))
    insert(*set, item, {});
  return set;
}

}  // namespace

Value globalNamed(std::string name) {
  if (name.starts_with("__builtin__.")) name.replace(0, name.find('.'), "builtins");
  const std::optional<DType> dtype =
      name.starts_with("torch.") ? rt::dtypeNamed(name.substr(name.find('.') + 1)) : std::nullopt;
  return dtype ? Value::ofDType(*dtype) : make<Global>(std::move(name));
}

Value tupleOf(Values items) {
  return std::ranges::any_of(items, as<Step>) ? make<Arguments>(std::move(items)) : Value(rt::Tuple::make(items));
}

Value plain(const Value& value) {
  const Value* step = &value;
  while (const auto* mixed = as<Arguments>(*step)) step = &*std::ranges::find_if(mixed->items, as<Step>);
  if (const auto* global = as<Global>(*step)) refuseName(global->name);
  if (as<Elements>(*step)) refuse("has a storage that is not in a tensor");
  return value;
}

void insert(rt::Dict& table, const Value& key, const Value& value) {
  if (int budget = kMostPartsOfKey; !isSmall(plain(key), budget)) refuse("has a key that is too large");
  refusing("has a key that cannot be hashed", [&] { table.set(key, value); });
}

Value Callables::call(const Value& callee, const Value& arguments) {
  const std::string& name = nameOf(callee);
  const auto take = [&](std::size_t least, std::size_t most) { return argumentsIn(arguments, least, most, name); };
  if (name == "torch._utils._rebuild_tensor_v2" || name == "torch._utils._rebuild_tensor") {
    const Values parts = take(4, 7);
    return rebuildTensor(parts, Value::none(), parts[6]);
  }
  if (name == "torch._utils._rebuild_tensor_v3") {
    const Values parts = take(7, 8);
    return rebuildTensor(parts, parts[6], parts[7]);
  }
  if (name == "torch._utils._rebuild_parameter" || name == "torch._utils._rebuild_parameter_with_state")
    return rebuildParameter(take(3, 4));
  if (name == "torch.jit._pickle.restore_type_tag") return plain(take(2, 2)[0]);
  if (name.starts_with("torch.jit._pickle.build_") && name.ends_with("list"))
    return expect(take(1, 1)[0], Tag::List, "a list");
  for (const std::string_view known :
       {"builtins.complex", "torch.device", "torch.Size", "collections.Counter", "collections.OrderedDict"}) {
    if (name != known) continue;
    take(0, 2);
    const std::string problem = fmt::format("gives {} the wrong arguments", name);
    return refusing(problem, [&] { return objects_.make(known.substr(known.find('.') + 1), plain(arguments)); });
  }
  if (const std::optional<Value> made = callBuiltin(name, arguments)) return *made;
  const Value member = arguments.isNumber() || arguments.is(Tag::Str)
                           ? refusing(fmt::format("has a value that is no member of {}", name),
                                      [&] { return objects_.member(name, arguments); })
                           : Value();
  if (!member.isBound()) refuseName(name);
  return member;
}

Value Callables::allocate(const Value& type) {
  Value object = objects_.allocate(nameOf(type));
  if (!object.isBound()) refuseName(nameOf(type));
  return object;
}

// The oldest format adds a sixth part, for a storage that is a view of another.
Value Callables::storage(const Value& persistentId) {
  const Values parts = argumentsIn(persistentId, 5, 6, "a storage");
  if (rt::textOf(expect(parts[0], Tag::Str, "a storage's kind")) != "storage" || !parts[5].is(Tag::None))
    refuse("has an unknown kind of storage");
  const DType dtype = dtypeOfStorage(nameOf(parts[1]));
  std::string key(rt::textOf(expect(parts[2], Tag::Str, "a storage's key")));
  const rt::Device device = objects_.locate(expect(parts[3], Tag::Str, "a storage's device"));
  const std::int64_t count = expect(parts[4], Tag::Int, "a storage's size").asInt();
  const rt::Layout layout = refusing(fmt::format("gives storage '{}' the impossible size {}", key, count),
                                     [&] { return rt::Layout::contiguous(dtype, {count}); });
  return make<Elements>(Tensor::on(storages_({key, dtype, layout.bytes(), device}), layout.on(device)), key);
}

}  // namespace taper::archive::pickle
