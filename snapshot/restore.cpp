// Turns an Image into objects. A node is made when it is first needed, which may be while a module's definitions run.
#include "snapshot/restore.h"

#include "archive/torchscript/archive.h"
#include "frontend/scopes.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"
#include "snapshot/program_view.h"
#include "snapshot/snapshot.h"
#include "stdlib/archives.h"
#include "stdlib/process.h"

namespace taper::snapshot {
namespace {

using archive::bundle::Image;
using archive::bundle::Item;
using archive::bundle::Parts;
using archive::bundle::Reference;
using frontend::Definition;
using rt::Tag;
using rt::Value;

constexpr std::size_t kLayerTables = 6;

// Any other text in a bundle is checked as it becomes a str.
const std::string& nameIn(Parts& parts) {
  const std::string& name = parts.text();
  if (rt::decodeLeniently(name)->view() != name) parts.fail("has a name that is not UTF-8");
  return name;
}

// Another spelling of its path would make a second copy of a module, and of the built-in classes that it defines.
bool isModuleName(std::string_view name) {
  return !name.starts_with('.') && name.find('/') == std::string_view::npos && !name.ends_with("__init__");
}

class Restoration;
thread_local Restoration* innermost = nullptr;

class Restoration : ProgramView {
 public:
  Restoration(const Image& image, const Restoring& options)
      : image_(image), options_(options), made_(image.nodes.size()), outer_(std::exchange(innermost, this)) {
    process_.hasSealedCode = process_.hasSealedCode || options.isSealed;
    process_.isSealed = wasSealed_ || options.isSealed;
  }
  Restoration(const Restoration&) = delete;
  Restoration& operator=(const Restoration&) = delete;
  ~Restoration() {
    innermost = outer_;
    process_.isSealed = wasSealed_;
  }

  Value run() {
    for (const archive::bundle::Module& module : image_.modules)
      modules_.push_back(module.archiveConstants ? addArchive(module) : addExcerpt(module));
    for (const Value& module : modules_) start(module);
    while (!variables_.empty()) restoreVariable(variables_.begin()->first);
    const Value root = valueOf(image_.root);
    if (options_.diagnostics) check(root);
    return root;
  }

  bool isFor(const rt::Host& host) const { return &host == &machine; }

  void restoreVariable(std::int64_t slot) {
    const auto saved = variables_.find(slot);
    if (saved == variables_.end()) return;
    const Value value = valueOf(*saved->second);
    if (variables_.erase(slot) != 0 && !machine.global(slot).isBound()) machine.global(slot) = value;
  }

 private:
  void start(const Value& module) { machine.perform("intrinsic", "start", {&module, 1}); }

  Value addArchive(const archive::bundle::Module& saved) {
    std::vector<Value> constants;
    for (const std::optional<std::int64_t>& each : *saved.archiveConstants) {
      const rt::Ref<rt::Tensor> tensor = rt::Tensor::allocate(rt::Layout::contiguous(rt::DType::Int64, {}));
      *tensor->elements<std::int64_t>() = each.value_or(0);
      constants.push_back(each ? tensor : Value::none());
    }
    archive::torchscript::Archive archive(image_.path, archive::Content::ofBytes(saved.text));
    return stdlib::startArchive(archive, constants);
  }

  Value addExcerpt(const archive::bundle::Module& saved) {
    frontend::Space*& space = spaces_[saved.space];
    if (!space) space = &modules.addSpace(options_.isSealed);
    frontend::Excerpt excerpt{saved.name, saved.path, saved.text, {}, saved.absences};
    for (const auto& [name, item] : saved.variables) excerpt.variables.push_back(name);
    frontend::Module& module = modules.addExcerpt(*space, excerpt);
    if (!module.syntaxErrors.empty()) {
      rt::raise(rt::ErrorKind::RuntimeError, "{}: cannot compile the module '{}':\n{}", image_.path, saved.name,
                rt::decodeLeniently(module.syntaxErrors.render())->view());
    }
    for (const auto& [name, item] : saved.variables) variables_[module.symbols[name].variable->slot] = &item;
    return module.topLevel->value;
  }

  void check(const Value& root) {
    std::vector<frontend::Instance*> roots;
    const auto add = [&](Definition* function, std::optional<frontend::Type> receiver) {
      if (function && function->module->space && function->node && function->node->kind != lang::Kind::Comprehension)
        roots.push_back(&inference.instantiateAsDeclared(*function, receiver));
    };
    if (root.is(Tag::Function)) add(&modules.definitionWithId(root.as<rt::Function>().id), std::nullopt);
    for (const auto& [id, type] : layers_)
      add(modules.asDefinition(modules.member(*type, "forward")), inference.types.instanceOf(*type));
    inference.settle();
    lang::Diagnostics all;
    inference.report(roots, all);
    // The user cannot correct an installed package, and may never reach that branch of it.
    for (const lang::Diagnostic& each : all.all()) {
      if (!each.span.file ||
          each.span.file->address(each.span.file->position(each.span.begin).line).path.find("-packages/") ==
              std::string_view::npos)
        options_.diagnostics->add(each);
    }
  }

  Value valueOf(const Item& item) {
    if (const auto* truth = std::get_if<bool>(&item)) return Value::ofBool(*truth);
    if (const auto* integer = std::get_if<std::int64_t>(&item)) return Value::ofInt(*integer);
    if (const auto* number = std::get_if<double>(&item)) return Value::ofFloat(*number);
    if (const auto* text = std::get_if<std::string>(&item)) return rt::checkedStr(*text);
    const auto* reference = std::get_if<Reference>(&item);
    if (!reference) return Value::none();
    Value value = objectAt(*reference);
    if (value.is(Tag::Cell)) Parts(image_, *reference).fail("is a cell outside a function");
    return value;
  }

  Value objectAt(Reference reference) {
    Parts parts(image_, reference);
    Value& made = made_[reference.node];
    if (made.isBound()) return made;
    const DepthGuard guard(depth_);
    Value value = make(parts, made);
    // An immutable object on a cycle has been made on the way round.
    return made.isBound() ? made : made = std::move(value);
  }

  std::vector<Value> rest(Parts& parts) {
    std::vector<Value> values;
    while (!parts.empty()) values.push_back(valueOf(parts.item()));
    return values;
  }

  // What can be on a cycle goes to `made` before its parts are.
  Value make(Parts& parts, Value& made) {
    const std::string& kind = parts.kind();
    if (kind == "tensor") return tensorOf(parts, image_, std::bind_front(&Restoration::storageOf, this));
    if (kind == "tuple") return rt::Tuple::make(rest(parts));
    if (kind == "list") {
      for (made = rt::List::make(); !parts.empty();) made.as<rt::List>().append(valueOf(parts.item()));
      return made;
    }
    if (kind == "dict" || kind == "set") {
      for (made = rt::Dict::make(kind == "set" ? Tag::Set : Tag::Dict); !parts.empty();) {
        const Value key = valueOf(parts.item());
        made.as<rt::Dict>().set(key, kind == "set" ? Value::none() : valueOf(parts.item()));
      }
      return made;
    }
    if (kind == "cell") {
      made = rt::Cell::make({});
      if (!parts.empty()) made.as<rt::Cell>().noteStore(made.as<rt::Cell>().value = valueOf(parts.item()));
      return made;
    }
    if (kind == "bytes" || kind == "bytearray")
      return rt::Bytes::make(bytesOf(parts), kind == "bytes" ? Tag::Bytes : Tag::ByteArray);
    if (kind == "layer") return makeLayer(parts, made);
    if (kind == "object" || kind == "stateful") return makeInstance(parts, made);
    if (kind == "function") return makeFunction(parts, made);
    if (kind == "record") return makeRecord(parts);
    return findOrCall(parts);
  }

  Value findOrCall(Parts& parts) {
    const std::string& kind = parts.kind();
    if (kind == "dtype") {
      const std::string& name = nameIn(parts);
      const std::optional<rt::DType> dtype = rt::dtypeNamed(name);
      if (!dtype) parts.fail(fmt::format("is the dtype '{}', which Taper lacks", name));
      return Value::ofDType(*dtype);
    }
    if (kind == "library") {
      const std::string& name = nameIn(parts);
      const frontend::Module* module = isModuleName(name) ? modules.find(modules.library("builtins"), name) : nullptr;
      if (!module) parts.fail(fmt::format("is the module '{}', which Taper's library lacks", name));
      return module->topLevel->value;
    }
    if (kind == "module") {
      const Value& module = modules_[parts.indexBelow(modules_.size())];
      return start(module), module;
    }
    if (kind == "attribute") {
      const Value holder = valueOf(parts.item());
      return machine.perform("get", nameIn(parts), {&holder, 1});
    }
    if (kind == "absent") return callLibrary(kBundleModule, "Absent", {valueOf(parts.text())});
    if (kind != "call") parts.fail(fmt::format("is of the unknown kind '{}'", kind));
    if (parts.empty()) parts.fail("calls nothing");
    return machine.perform("call", "", rest(parts));
  }

  std::string bytesOf(Parts& parts) {
    if (Parts ahead = parts; std::holds_alternative<std::string>(ahead.item())) return parts.text();
    const rt::Storage& storage = image_.storages[parts.indexBelow(image_.storages.size())];
    return {reinterpret_cast<const char*>(storage.data()), storage.size()};
  }

  rt::Storage storageOf(std::size_t number, const std::string& device) {
    auto known = storages_.find(number);
    if (known == storages_.end()) {
      const rt::Device place = options_.locate   ? options_.locate(device)
                               : device == "cpu" ? rt::Device::Cpu
                                                 : rt::Device::Cuda;
      known = storages_.emplace(number, image_.storages[number].on(place)).first;
    }
    return known->second;
  }

  const frontend::Class& classIn(Parts& parts, Tag tag) {
    const Value type = valueOf(parts.item());
    const frontend::Class* found = type.is(Tag::Class) ? &modules.classWithId(type.as<rt::Class>().id) : nullptr;
    if (!found || found->tag != tag || found->isLocal || found->isEnum || (found->isBuiltin() && tag != Tag::Instance))
      parts.fail("does not name a class of its kind");
    return *found;
  }

  Value makeRecord(Parts& parts) {
    const frontend::Class& type = classIn(parts, Tag::Tuple);
    if (!type.fields.empty() && parts.left() != type.fields.size()) parts.fail("has the wrong number of fields");
    return rt::Tuple::make(rest(parts), type.runtime);
  }

  rt::Ref<rt::Instance> allocate(const frontend::Class& type) {
    if (type.isLayer) layers_.emplace(type.runtime->id, &type);
    return rt::Instance::make(*type.runtime);
  }

  Value makeLayer(Parts& parts, Value& made) {
    const frontend::Class& type = classIn(parts, Tag::Instance);
    if (made.isBound()) return made;
    if (!type.isLayer) parts.fail("does not name a class of its kind");
    made = allocate(type);
    std::vector arguments{made};
    while (arguments.size() <= kLayerTables) arguments.push_back(valueOf(parts.item()));
    const rt::Ref<rt::Dict> attributes = rt::Dict::make();
    while (!parts.empty()) {
      const Value name = valueOf(parts.text());
      attributes->set(name, valueOf(parts.item()));
    }
    arguments.emplace_back(attributes);
    return callLibrary(kBundleModule, "restore_layer", std::move(arguments)), made;
  }

  Value builtinValueIn(Parts& parts, Tag tag) {
    Value value = parts.empty() ? Value::none() : valueOf(parts.item());
    if (!value.is(tag)) parts.fail("lacks the value that its class derives from");
    return value;
  }

  // Code may meet the instance while its parts are made, so it has a built-in value of the right kind from the start.
  // A container may hold the instance, so an empty one stands in for it at first.
  Value makeInstance(Parts& parts, Value& made) {
    const frontend::Class& type = classIn(parts, Tag::Instance);
    const bool isStateful = parts.kind() == "stateful";
    const Item* state = isStateful ? &parts.item() : nullptr;
    if (!isStateful && !type.wrapped) parts.item();  // The null in place of a built-in value.
    const Tag tag = type.wrapped ? type.wrapped->tag : Tag::Unbound;
    const bool isContainer = tag == Tag::List || tag == Tag::Dict || tag == Tag::Set;
    Value builtin;
    if (isContainer) builtin = tag == Tag::List ? Value(rt::List::make()) : rt::Dict::make(tag);
    if (type.wrapped && !isContainer) builtin = builtinValueIn(parts, tag);
    if (made.isBound()) return made;
    const rt::Ref<rt::Instance> instance = allocate(type);
    if (type.wrapped) instance->set(*type.runtime->valueSlot, builtin);
    made = instance;
    if (isContainer && !(isStateful && parts.empty()))
      instance->set(*type.runtime->valueSlot, builtinValueIn(parts, tag));
    if (isStateful) machine.perform("method", "__setstate__", std::array{made, valueOf(*state)});
    setAttributes(parts, type, *instance);
    return made;
  }

  void setAttributes(Parts& parts, const frontend::Class& type, rt::Instance& instance) {
    while (!parts.empty()) {
      const std::string& name = nameIn(parts);
      const std::optional<std::size_t> slot = type.slotOf(name);
      if (!slot || slot == type.runtime->valueSlot)
        parts.fail(fmt::format("gives a '{}' the attribute '{}', which that class lacks", type.name, name));
      instance.set(*slot, valueOf(parts.item()));
    }
  }

  Definition& functionInside(Parts& parts) {
    const Value holder = valueOf(parts.item());
    Definition* outer = holder.is(Tag::Function) ? &modules.definitionWithId(holder.as<rt::Function>().id) : nullptr;
    const auto* statement =
        outer && outer->node && outer->module->space ? outer->node->as<lang::FunctionDef>() : nullptr;
    const lang::Node* inner = statement ? statement->body.back() : nullptr;
    if (inner && inner->as<lang::Evaluate>()) inner = inner->cast<lang::Evaluate>().value;
    if (inner) frontend::resolveNames(*outer, modules);
    if (!inner || (!inner->as<lang::FunctionDef>() && !inner->as<lang::Lambda>()) ||
        !outer->module->definitions.contains(inner))
      parts.fail("does not name a function that holds another");
    return modules.define(*outer->module, *inner);
  }

  Value makeFunction(Parts& parts, Value& made) {
    const Definition& definition = functionInside(parts);
    if (made.isBound()) return made;
    const Value name = valueOf(parts.text());
    const Value documentation = valueOf(parts.item());
    std::map<std::string, const Item*> given;
    while (!parts.empty()) {
      const std::string& key = parts.text();
      given[key] = &parts.item();
    }
    std::vector<Value> captures;
    for (const frontend::Variable* variable : definition.captures) {
      const auto* cell = given.contains(variable->name) ? std::get_if<Reference>(given[variable->name]) : nullptr;
      if (cell && captures.emplace_back(objectAt(*cell)).is(Tag::Cell)) continue;
      // A function that calls itself by a global's name finds that name bound around it.
      if (cell || variable->name != definition.name) parts.fail(fmt::format("has no cell for '{}'", variable->name));
      captures.emplace_back(
          rt::Cell::make(machine.perform("get", variable->name, {&definition.module->topLevel->value, 1})));
    }
    for (const lang::Parameter* parameter : definition.capturedDefaults) {
      if (!given.contains(parameter->name + "=")) parts.fail(fmt::format("has no default for '{}'", parameter->name));
      captures.push_back(valueOf(*given[parameter->name + "="]));
    }
    const rt::Ref<rt::Function> function = rt::Function::make(definition.id, name, captures);
    if (documentation.is(Tag::Str) || documentation.is(Tag::None)) function->documentation = documentation;
    return function;
  }

  const Image& image_;
  const Restoring& options_;
  stdlib::Process& process_ = stdlib::Process::current();
  bool wasSealed_ = process_.isSealed;
  std::vector<Value> made_;
  std::vector<Value> modules_;
  std::map<std::int64_t, frontend::Space*> spaces_;
  std::map<std::int64_t, const Item*> variables_;  // By their slots, until they are restored.
  std::map<std::size_t, rt::Storage> storages_;
  std::map<std::uint32_t, const frontend::Class*> layers_;
  Restoration* outer_;
  int depth_ = 0;
};

}  // namespace

void restoreVariable(std::int64_t slot) {
  if (innermost && innermost->isFor(rt::currentHost())) innermost->restoreVariable(slot);
}

Value restore(const Image& image, const Restoring& options) { return Restoration(image, options).run(); }

}  // namespace taper::snapshot
