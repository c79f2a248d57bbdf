#include "api/embedding/crossing.h"

#include "api/embedding/instance.h"
#include "api/embedding/tensor_data.h"
#include "runtime/bytes.h"
#include "runtime/cpu/blocks.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"
#include "snapshot/program_view.h"

namespace taper::api {
namespace {

using frontend::Class;
using rt::ErrorKind;
using rt::Tag;
using Kind = Value::Kind;

bool isIdentifier(std::string_view name) {
  const auto isLetter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, isLetter);
}

// For a record that the script only reads by its fields' names, and so has no class for.
std::string definitionOf(const Record& record) {
  const bool isTuple = record.form == Record::Form::NamedTuple;
  std::string text =
      fmt::format("import dataclasses, typing\n{}class {}{}:\n    pass\n", isTuple ? "" : "@dataclasses.dataclass\n",
                  record.type, isTuple ? "(typing.NamedTuple)" : "");
  bool isValid = record.form != Record::Form::Enum && isIdentifier(record.type);
  for (const auto& [name, value] : record.fields) {
    isValid = isValid && isIdentifier(name);
    text += fmt::format("    {}: object\n", name);
  }
  if (!isValid) rt::raise(ErrorKind::TypeError, "the model has no class '{}'. Name it in an annotation", record.type);
  return text;
}

const Class* findClass(frontend::Module& module, const Record& record) {
  const Class* first = nullptr;
  for (const auto& [node, type] : module.classes) {
    if (type->name == record.type && !type->isLocal && !type->fault &&
        (!first || type->runtime->id < first->runtime->id))
      first = type;
  }
  return first;
}

}  // namespace

std::vector<rt::Value> Crossing::allIn(const List& items) {
  const rt::NestingGuard guard;
  std::vector<rt::Value> values;
  values.reserve(items.size());
  for (const Value& item : items) values.push_back(in(item));
  return values;
}

rt::Value Crossing::in(const Value& value) {
  const Value::Variant& held = value.variant();
  switch (value.kind()) {
    case Kind::None: return rt::Value::none();
    case Kind::Bool: return rt::Value::ofBool(std::get<bool>(held));
    case Kind::Int: return rt::Value::ofInt(std::get<std::int64_t>(held));
    case Kind::Float: return rt::Value::ofFloat(std::get<double>(held));
    case Kind::Complex: {
      const auto number = std::get<std::complex<double>>(held);
      return snapshot::ProgramView().callLibrary(
          "builtins", "complex", {rt::Value::ofFloat(number.real()), rt::Value::ofFloat(number.imag())});
    }
    case Kind::Str: return rt::checkedStr(std::get<std::string>(held));
    case Kind::Bytes: return rt::Bytes::make(std::get<Bytes>(held).data);
    case Kind::DType:
      return rt::Value::ofDType(static_cast<rt::DType>(std::min(std::get<DType>(held), DType::Complex128)));
    case Kind::Tensor: {
      const Tensor::Data& data = std::get<Tensor>(held).data();
      rt::Ref<rt::Tensor> tensor = data.view();
      if (data.mustBeDetached()) loans_.push_back(tensor->storage);
      return tensor;
    }
    case Kind::List: return rt::List::make(allIn(value.items()));
    case Kind::Tuple: return rt::Tuple::make(allIn(value.items()));
    case Kind::Set: {
      rt::Ref<rt::Dict> set = rt::Dict::make(Tag::Set);
      for (const rt::Value& item : allIn(value.items())) set->set(item, rt::Value::none());
      return set;
    }
    case Kind::Dict: {
      const rt::NestingGuard guard;
      rt::Ref<rt::Dict> dict = rt::Dict::make();
      for (const auto& [key, item] : std::get<Dict>(held).items) dict->set(in(key), in(item));
      return dict;
    }
    case Kind::Record: return recordIn(value.record());
    default: {
      const Model::Handle& handle = std::get<std::shared_ptr<const Model>>(held)->handle();
      if (handle.instance.get() != instance_)
        rt::raise(ErrorKind::ValueError, "an object of one model cannot be passed to another");
      return instance_->valueOf(handle);
    }
  }
}

const Class& Crossing::classFor(const Record& record) {
  const snapshot::ProgramView program;
  const Class* found = nullptr;
  for (frontend::Module& module : program.modules.all()) {
    const Class* own = module.isLibrary() || module.isGenerated() != (record.module == "__torch__")
                           ? nullptr
                           : findClass(module, record);
    if (!own || module.file->path() == "<record>") continue;
    if (module.name == record.module) return *own;
    if (!found) found = own;
  }
  frontend::Module* standard =
      record.module.empty() ? nullptr : program.modules.find(program.modules.library("builtins"), record.module);
  if (const Class* own =
          standard ? program.modules.asClass(program.modules.attribute(*standard, record.type)) : nullptr)
    return *own;
  if (found) return *found;
  const frontend::Excerpt excerpt{record.module.empty() ? "records" : record.module, "<record>", definitionOf(record)};
  auto made = std::ranges::find_if(program.modules.all(), [&](const frontend::Module& module) {
    return module.name == excerpt.name && module.file->text() == excerpt.text;
  });
  frontend::Module& module =
      made != program.modules.all().end() ? *made : program.modules.addExcerpt(program.modules.addSpace(true), excerpt);
  if (module.syntaxErrors.empty()) machine_.perform("intrinsic", "start", {&module.topLevel->value, 1});
  found = findClass(module, record);
  if (!found) rt::raise(ErrorKind::TypeError, "the model has no class '{}'", record.type);
  return *found;
}

rt::Value Crossing::recordIn(const Record& record) {
  const rt::NestingGuard guard;
  const Class& type = classFor(record);
  std::vector operands{rt::Value::ofObject(*type.runtime)};
  frontend::Operation making{frontend::Operation::Verb::Call};
  for (const auto& [name, value] : record.fields) {
    making.keywords.push_back(name);
    operands.push_back(in(value));
  }
  if (type.isEnum) {
    if (record.fields.empty())
      rt::raise(ErrorKind::ValueError, "a member of '{}' needs its name or its value", type.name);
    const bool isByName = record.fields.size() == 1 && making.keywords.front() == "name";
    const rt::Value& given = making.keywords.back() == "value" ? operands.back() : operands[1];
    return machine_.perform(isByName ? "method" : "call", isByName ? "__getitem__" : "",
                            std::array{operands[0], given});
  }
  if (!record.isState || type.tag != Tag::Instance || type.module->isLibrary() || type.wrapped || type.isLayer)
    return machine_.perform(making.encode(), operands);
  rt::Ref<rt::Instance> made = rt::Instance::make(*type.runtime);
  for (std::size_t index = 0; const std::string& name : making.keywords) {
    const std::optional<std::size_t> slot = type.slotOf(name);
    if (!slot) rt::raise(ErrorKind::AttributeError, "the model's class '{}' has no attribute '{}'", type.name, name);
    made->set(*slot, operands[++index]);
  }
  return made;
}

void Crossing::endLoans() {
  for (const rt::Storage& storage : std::exchange(loans_, {})) {
    if (storage.hasOtherUsers()) storage.endLoan();
  }
}

List Crossing::allOut(const std::vector<rt::Value>& items) {
  const rt::NestingGuard guard;
  List values;
  values.reserve(items.size());
  for (const rt::Value& item : items) values.push_back(out(item));
  return values;
}

Value Crossing::out(const rt::Value& value) {
  switch (value.tag()) {
    case Tag::None: return {};
    case Tag::Bool: return value.asBool();
    case Tag::Int: return value.asInt();
    case Tag::Float: return value.asFloat();
    case Tag::DType: return static_cast<DType>(value.asDType());
    case Tag::Str: return rt::textOf(value);
    case Tag::Bytes:
    case Tag::ByteArray: return Bytes{value.as<rt::Bytes>().data};
    case Tag::Tensor: {
      const auto& tensor = value.as<rt::Tensor>();
      return Tensor(tensor.isOnGpu() ? std::make_shared<const Tensor::Data>(*rt::movedTo(tensor, rt::Device::Cpu))
                                     : std::make_shared<const Tensor::Data>(tensor));
    }
    case Tag::List: return Value(std::in_place_type<List>, allOut(rt::itemsOf(value)));
    case Tag::Tuple: return value.as<rt::Tuple>().type ? instanceOut(value) : Tuple{allOut(rt::itemsOf(value))};
    case Tag::Dict:
    case Tag::Set: {
      const rt::NestingGuard guard;
      Dict dict;
      Set set;
      for (const rt::Dict::Entry& entry : value.as<rt::Dict>().entries()) {
        if (entry.key.isBound() && value.is(Tag::Set)) set.items.push_back(out(entry.key));
        if (entry.key.isBound() && value.is(Tag::Dict)) dict.items.emplace_back(out(entry.key), out(entry.value));
      }
      return value.is(Tag::Set) ? Value(std::move(set)) : Value(std::move(dict));
    }
    default: return instanceOut(value);
  }
}

Value Crossing::instanceOut(const rt::Value& value) {
  const rt::NestingGuard guard;
  const Class& type = snapshot::ProgramView().classOf(value);
  const auto slot = [&](std::string_view name) { return value.as<rt::Instance>().slots()[type.slotOf(name).value()]; };
  Record record{.type = type.name, .module = type.runtime->module, .isState = true};
  if (value.is(Tag::Tuple)) {
    List items = allOut(rt::itemsOf(value));
    if (type.fields.size() != items.size() || items.empty()) return Tuple{std::move(items)};
    record.form = Record::Form::NamedTuple;
    for (std::size_t index = 0; index < items.size(); ++index)
      record.fields.emplace_back(type.fields[index].name, std::move(items[index]));
    return record;
  }
  if (value.is(Tag::Instance) && type.isEnum) {
    record.form = Record::Form::Enum;
    record.fields = {{"name", out(slot("_name_"))}, {"value", out(slot("_value_"))}};
    return record;
  }
  if (type.is("builtins", "complex")) {
    const auto part = [&](std::string_view name) {
      return out(machine_.perform("get", name, {&value, 1})).as<double>();
    };
    return std::complex(part("real"), part("imag"));
  }
  if (value.is(Tag::Instance) && !type.isLayer &&
      (!type.fields.empty() || type.isDataclass || type.is("torch", "device"))) {
    for (const std::string& name : type.runtime->slots) {
      if (slot(name).isBound()) record.fields.emplace_back(name, out(slot(name)));
    }
    return record;
  }
  if (value.is(Tag::Instance) && type.wrapped && type.module->isLibrary()) return out(rt::underlying(value));
  if (!instance_) rt::raise(ErrorKind::TypeError, "a '{}' cannot be passed out of the script here", type.name);
  return instance_->modelOf(value);
}

}  // namespace taper::api
