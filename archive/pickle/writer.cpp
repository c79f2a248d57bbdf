#include "archive/pickle/writer.h"

#include <unordered_map>

#include "archive/pickle/format.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"

namespace taper::archive::pickle {
namespace {

using rt::Tag;
using rt::Value;

constexpr std::uint8_t kProtocol = 2;

class Writer {
 public:
  Pickled run(const Value& value) && {
    put(Opcode::Protocol, kProtocol);
    write(value);
    put(Opcode::Stop);
    return std::move(out_);
  }

 private:
  template <typename... Numbers>
  void put(Numbers... numbers) {
    (appendNumber(out_.bytes, numbers), ...);
  }

  void integer(std::int64_t number) {
    if (number == static_cast<std::int32_t>(number)) return put(Opcode::Int4, static_cast<std::int32_t>(number));
    put(Opcode::Long, std::uint8_t{sizeof number}, number);
  }

  void real(double number) {
    auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    std::ranges::reverse(bytes);
    put(Opcode::Float, bytes);
  }

  void text(std::string_view characters) {
    if (characters.size() > UINT32_MAX) rt::raise(rt::ErrorKind::OverflowError, "cannot save a string of over 4 GiB");
    put(Opcode::Text4, static_cast<std::uint32_t>(characters.size()));
    out_.bytes += characters;
  }

  void global(std::string_view module, std::string_view name) {
    put(Opcode::Global);
    out_.bytes += fmt::format("{}\n{}\n", module, name);
  }

  void marked(Opcode end, const std::function<void()>& items) {
    put(Opcode::Mark);
    items();
    put(end);
  }

  void call(std::string_view module, std::string_view name, const std::function<void()>& arguments = [] {}) {
    global(module, name);
    marked(Opcode::Tuple, arguments);
    put(Opcode::Reduce);
  }

  void items(const Value& sequence, Opcode end) {
    marked(end, [&] {
      for (const Value& item : rt::itemsOf(sequence)) write(item);
    });
  }

  void entries(const rt::Dict& table, Opcode end) {
    marked(end, [&] {
      for (const rt::Dict::Entry& entry : table.entries()) {
        if (entry.key.isBound()) write(entry.key);
        if (entry.key.isBound() && table.tag == Tag::Dict) write(entry.value);
      }
    });
  }

  void bytes(const Value& data) {
    call("_codecs", "encode", [&] {
      text(rt::Codec::named("latin1").decode(data.as<rt::Bytes>().data, "strict"));
      text("latin1");
    });
  }

  void storage(const rt::Tensor& tensor) {
    tensor.address();  // Raises for a tensor that has no elements.
    const auto [entry, isNew] = keys_.try_emplace(tensor.storage.identity(), out_.storages.size(), tensor.dtype());
    const auto [key, dtype] = entry->second;
    if (isNew) out_.storages.push_back(tensor.storage);
    if (dtype != tensor.dtype())
      rt::raise(rt::ErrorKind::RuntimeError, "cannot save tensors that view the same data as different dtypes");
    const bool isUntyped = rt::isWideUnsigned(dtype);
    put(Opcode::Mark);
    text("storage");
    global(isUntyped ? "torch.storage" : "torch",
           fmt::format("{}Storage", isUntyped ? "Untyped" : kStorageNames[static_cast<std::size_t>(dtype)]));
    text(std::to_string(key));
    text(rt::nameOf(tensor.layout.device));
    integer(static_cast<std::int64_t>(tensor.storage.size()) / (isUntyped ? 1 : rt::sizeOf(dtype)));
    put(Opcode::Tuple, Opcode::PersistentId);
  }

  void tensor(const rt::Tensor& tensor) {
    const rt::Layout& layout = tensor.layout;
    const bool isParameter = layout.tracking >= rt::Tracking::Parameter;
    const auto finish = [&](bool requiresGradient) {
      put(requiresGradient ? Opcode::True : Opcode::False);
      call("collections", "OrderedDict");
    };
    const auto data = [&] {
      call("torch._utils", rt::isWideUnsigned(layout.dtype) ? "_rebuild_tensor_v3" : "_rebuild_tensor_v2", [&] {
        storage(tensor);
        integer(tensor.offset);
        items(rt::Tuple::ofInts(layout.sizes), Opcode::Tuple);
        items(rt::Tuple::ofInts(layout.strides), Opcode::Tuple);
        finish(!isParameter && rt::requiresGradient(layout.tracking));
        if (rt::isWideUnsigned(layout.dtype)) write(Value::ofDType(layout.dtype));
      });
    };
    if (!isParameter) return data();
    call("torch._utils", "_rebuild_parameter", [&] { data(), finish(rt::requiresGradient(layout.tracking)); });
  }

  void remember(const Value& value) {
    put(Opcode::Put4, memo_.try_emplace(value.object(), memo_.size()).first->second);
  }

  // A container that may hold itself is remembered before its items.
  void object(const Value& value) {
    const rt::Class& type = rt::classOf(value);
    const std::string name = type.module + "." + type.name;
    if (value.is(Tag::List)) return put(Opcode::EmptyList), remember(value), items(value, Opcode::Appends);
    if (value.is(Tag::Dict) || name == "collections.OrderedDict" || name == "collections.Counter") {
      value.is(Tag::Dict) ? put(Opcode::EmptyDict) : call(type.module, type.name);
      remember(value);
      return entries(rt::underlying(value).as<rt::Dict>(), Opcode::SetItems);
    }
    if (value.is(Tag::Str)) {
      text(rt::textOf(value));
    } else if (value.is(Tag::Tensor)) {
      tensor(value.as<rt::Tensor>());
    } else if (value.is(Tag::Tuple) && !value.as<rt::Tuple>().type) {
      items(value, Opcode::Tuple);
    } else if (value.is(Tag::Bytes)) {
      bytes(value);
    } else if (value.is(Tag::ByteArray)) {
      call("__builtin__", "bytearray", [&] { bytes(value); });
    } else if (value.is(Tag::Set)) {
      call("__builtin__", "set", [&] { put(Opcode::EmptyList), entries(value.as<rt::Dict>(), Opcode::Appends); });
    } else if (name == "torch.Size" && value.is(Tag::Tuple)) {
      call("torch", "Size", [&] { items(value, Opcode::Tuple); });
    } else if (name == "torch.device") {
      call("torch", "device", [&] { text(rt::str(value)); });
    } else if (name == "builtins.complex") {
      call("__builtin__", "complex", [&] {
        for (const char* part : {"real", "imag"}) write(rt::currentHost().perform("get", part, {&value, 1}));
      });
    } else {
      refuse(value);
    }
    remember(value);
  }

  [[noreturn]] static void refuse(const Value& value) {
    rt::raise(rt::ErrorKind::TypeError,
              "cannot save a '{}': only tensors, numbers, strings and containers of them can be. For a module, save "
              "its state_dict()",
              rt::typeName(value));
  }

  void write(const Value& value) {
    switch (value.tag()) {
      case Tag::None: return put(Opcode::None);
      case Tag::Bool: return put(value.asBool() ? Opcode::True : Opcode::False);
      case Tag::Int: return integer(value.asInt());
      case Tag::Float: return real(value.asFloat());
      case Tag::DType: return global("torch", rt::nameOf(value.asDType()));
      default: break;
    }
    if (!value.isObject()) refuse(value);
    if (const auto known = memo_.find(value.object()); known != memo_.end()) return put(Opcode::Get4, known->second);
    const rt::NestingGuard guard;
    object(value);
  }

  Pickled out_;
  std::unordered_map<const rt::Object*, std::uint32_t> memo_;
  std::unordered_map<const void*, std::pair<std::size_t, rt::DType>> keys_;
};

}  // namespace

Pickled write(const Value& value) { return Writer().run(value); }

}  // namespace taper::archive::pickle
