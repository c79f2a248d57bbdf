// Turns a graph of objects into an Image.
#include <fmt/format.h>
#include <unordered_set>

#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/str.h"
#include "snapshot/excerpts.h"
#include "snapshot/program_view.h"
#include "snapshot/snapshot.h"

namespace taper::snapshot {
namespace {

using archive::bundle::Image;
using archive::bundle::Item;
using archive::bundle::Node;
using archive::bundle::Reference;
using frontend::Class;
using frontend::Definition;
using rt::Tag;
using rt::Value;

class Capture : ProgramView {
 public:
  explicit Capture(Purpose purpose) : purpose_(purpose) { findNamedObjects(); }

  Image run(const Value& root) && {
    image_.root = add(root);
    std::vector<std::pair<Excerpts::Variable, Item>> variables;
    while (std::optional<Excerpts::Variable> next = excerpts_.nextVariable()) {
      isLenient_ = !next->isRead;
      Item item = addAs(next->name, next->value);
      variables.emplace_back(std::move(*next), std::move(item));
    }
    image_.modules = excerpts_.finish(purpose_ == Purpose::File);
    for (auto& [variable, item] : variables)
      image_.modules[variable.module].variables.emplace_back(variable.name, std::move(item));
    return std::move(image_);
  }

 private:
  struct Name {
    frontend::Module* module;
    std::string name;
  };

  // The library's own objects, and what decorators have made of the user's functions, are saved by name.
  void findNamedObjects() {
    for (frontend::Module& module : modules.all()) {
      for (const auto& [name, symbol] : module.symbols) {
        if (!symbol.variable || symbol.variable->owner != module.topLevel) continue;
        const Value& value = machine.global(symbol.variable->slot);
        const bool isDefined = symbol.binding && symbol.binding->as<lang::FunctionDef>();
        if ((value.is(Tag::Instance) || value.is(Tag::Function)) && (module.isLibrary() || isDefined))
          named_.try_emplace(value.object(), Name{&module, name});
      }
    }
  }

  Item addAs(std::string name, const Value& value) {
    path_.push_back(std::move(name));
    Item item = add(value);
    path_.pop_back();
    return item;
  }

  Item add(const Value& value) {
    switch (value.tag()) {
      case Tag::None: return {};
      case Tag::Bool: return value.asBool();
      case Tag::Int: return value.asInt();
      case Tag::Float: return value.asFloat();
      case Tag::Str: return std::string(rt::textOf(value));
      case Tag::Ellipsis: return attribute(library("builtins"), "Ellipsis");
      case Tag::NotImplemented: return attribute(library("builtins"), "NotImplemented");
      case Tag::DType: return shared({"dtype", {std::string(rt::nameOf(value.asDType()))}});
      default: break;
    }
    try {
      if (const auto known = known_.find(value.object()); known != known_.end()) {
        if (unfinishedCalls_.contains(value.object()))
          throw Unsavable{fmt::format("a '{}' that holds itself", rt::typeName(value))};
        return known->second.second;
      }
      const DepthGuard guard(depth_);
      const Reference reference = addObject(value);
      return known_.insert_or_assign(value.object(), std::pair(value, reference)).first->second.second;
    } catch (const Unsavable& problem) {
      const std::string message =
          fmt::format("cannot save {}: it is or needs {}",
                      path_.empty() ? "this" : fmt::format("'{}'", fmt::join(path_, ".")), problem.what);
      if (!isLenient_) rt::raise(rt::ErrorKind::TypeError, "{}", message);
      return append({"absent", {message}});
    }
  }

  Reference append(Node node) {
    image_.nodes.push_back(std::move(node));
    return {image_.nodes.size() - 1};
  }

  // For a node with no identity, whose parts are texts, ints and references.
  Reference shared(Node node) {
    std::string key = node.kind;
    for (const Item& part : node.parts) {
      const auto* text = std::get_if<std::string>(&part);
      const auto* number = std::get_if<std::int64_t>(&part);
      key += text     ? " " + *text
             : number ? fmt::format(" {}", *number)
                      : fmt::format(" @{}", std::get<Reference>(part).node);
    }
    const auto [entry, isNew] = shared_.try_emplace(key);
    return isNew ? entry->second = append(std::move(node)) : entry->second;
  }

  // The node is known before its parts are made, so that they may refer to it.
  template <typename Fill>
  Reference make(const Value& value, std::string kind, const Fill& fill) {
    const Reference reference = append({std::move(kind)});
    known_.emplace(value.object(), std::pair(value, reference));
    std::vector<Item> parts;
    fill(parts);
    image_.nodes[reference.node].parts = std::move(parts);
    return reference;
  }

  void addAll(std::vector<Item>& parts, const std::vector<Value>& values) {
    for (const Value& each : values) parts.push_back(add(each));
  }

  Reference library(const std::string& name) { return shared({"library", {name}}); }
  Reference attribute(Reference holder, const std::string& name) { return shared({"attribute", {holder, name}}); }

  Reference follow(const Excerpts::Path& path) {
    Reference reference = shared({"module", {static_cast<std::int64_t>(path.module)}});
    for (const std::string& name : path.names) reference = attribute(reference, name);
    return reference;
  }

  Reference addName(frontend::Module& module, const std::string& name) {
    if (module.isLibrary()) return attribute(library(publicModuleOf(modules, module, name)), name);
    return follow(excerpts_.addName(module, name));
  }

  Reference addClass(const Class& type, bool isConstructed) {
    if (!type.module->isLibrary()) return follow(excerpts_.addClass(type, isConstructed));
    if (modules.asClass(modules.attribute(*type.module, type.name)) != &type)
      throw Unsavable{fmt::format("the library's inner class '{}'", type.name)};
    return addName(*type.module, type.name);
  }

  Reference addObject(const Value& value) {
    if (const auto named = named_.find(value.object()); named != named_.end())
      return addName(*named->second.module, named->second.name);
    switch (value.tag()) {
      case Tag::Bytes:
      case Tag::ByteArray: return append({std::string(rt::tagName(value.tag())), {value.as<rt::Bytes>().data}});
      case Tag::Tuple:
      case Tag::List: {
        const bool isSubclass = value.is(Tag::Tuple) && value.as<rt::Tuple>().type;
        const Item type = isSubclass ? Item(addClass(classOf(value), false)) : Item();
        return make(value, isSubclass ? "record" : std::string(rt::tagName(value.tag())), [&](auto& parts) {
          if (isSubclass) parts.push_back(type);
          addAll(parts, rt::itemsOf(value));
        });
      }
      case Tag::Dict:
      case Tag::Set: return addTable(value);
      case Tag::Cell:
        return make(value, "cell", [&](auto& parts) {
          if (const Value held = value.as<rt::Cell>().value; held.isBound()) parts.push_back(add(held));
        });
      case Tag::Tensor:
        return append(archive::bundle::nodeOf(value.as<rt::Tensor>(), addStorage(value.as<rt::Tensor>().storage)));
      case Tag::Class: return addClass(modules.classWithId(value.as<rt::Class>().id), true);
      case Tag::Function: return addFunction(value);
      case Tag::Instance: return addInstance(value);
      default: throw Unsavable{value.is(Tag::Generator) ? "a generator" : "a resource of this process"};
    }
  }

  Reference addTable(const Value& value) {
    return make(value, std::string(rt::tagName(value.tag())), [&](auto& parts) {
      const std::span<const rt::Dict::Entry> entries = value.as<rt::Dict>().entries();
      for (const rt::Dict::Entry& entry : std::vector(entries.begin(), entries.end())) {
        if (!entry.key.isBound()) continue;
        parts.push_back(add(entry.key));
        if (value.is(Tag::Dict))
          parts.push_back(entry.key.is(Tag::Str) ? addAs(std::string(rt::textOf(entry.key)), entry.value)
                                                 : add(entry.value));
      }
    });
  }

  std::size_t addStorage(const rt::Storage& storage) {
    const auto [entry, isNew] = storages_.try_emplace(storage.identity(), image_.storages.size());
    if (isNew) image_.storages.push_back(purpose_ == Purpose::Clone ? storage.twin() : storage);
    return entry->second;
  }

  // The name of a method in its class, unless the class now has something else there.
  std::optional<std::string> memberName(const Class& type, const Definition& method) {
    const bool isIt = modules.asDefinition(modules.member(type, method.name)) == &method;
    return isIt ? std::optional(method.name) : std::nullopt;
  }

  Reference addFunction(const Value& value) {
    auto& function = value.as<rt::Function>();
    Definition& definition = modules.definitionWithId(function.id);
    frontend::Module& module = *definition.module;
    if (definition.kind == Definition::Kind::Module)
      return module.isLibrary() ? library(module.name) : follow({excerpts_.addWhole(module), {}});
    if (definition.kind == Definition::Kind::BoundMethod) {
      const Value receiver = function.captures().front();
      const Class& type =
          receiver.is(Tag::Class) ? modules.classWithId(receiver.as<rt::Class>().id) : classOf(receiver);
      const std::optional<std::string> name = memberName(type, *definition.method);
      if (!name) throw Unsavable{fmt::format("the overridden method '{}'", definition.name)};
      return append({"attribute", {add(receiver), *name}});
    }
    if (value.isSame(definition.value)) {
      if (definition.owner && !definition.owner->isLocal && memberName(*definition.owner, definition) &&
          modules.member(*definition.owner, definition.name)->role != frontend::Symbol::Role::ClassMethod)
        return attribute(addClass(*definition.owner, false), definition.name);
      if (modules.asDefinition(modules.attribute(module, definition.name)) == &definition)
        return addName(module, definition.name);
    }
    if (module.isLibrary() || module.isGenerated())
      throw Unsavable{fmt::format("the function '{}', which the library has made", rt::textOf(function.name))};
    return addClosure(value, definition);
  }

  Reference addClosure(const Value& value, Definition& definition) {
    auto& function = value.as<rt::Function>();
    const Reference holder = follow(excerpts_.addClosure(definition));
    return make(value, "function", [&](auto& parts) {
      parts = {holder, add(function.name),
               function.documentation.isBound() ? add(function.documentation) : Item(false)};
      const auto addNamed = [&](const std::string& name, const Value& held) {
        parts.emplace_back(name);
        parts.push_back(addAs(name, held));
      };
      auto captured = function.captures().begin();
      for (const frontend::Variable* variable : definition.captures) addNamed(variable->name, *captured++);
      for (const lang::Parameter* parameter : definition.capturedDefaults) addNamed(parameter->name + "=", *captured++);
      for (const lang::Parameter* parameter : definition.parameters) {
        if (const auto kept = definition.globalDefaults.find(parameter); kept != definition.globalDefaults.end())
          addNamed(parameter->name + "=", machine.global(kept->second->slot));
      }
    });
  }

  Reference addCall(const Value& value, const std::function<Item()>& callee, const std::vector<Value>& arguments) {
    const Item maker = callee();
    unfinishedCalls_.insert(value.object());
    const Reference reference = make(value, "call", [&](auto& parts) { parts = {maker}, addAll(parts, arguments); });
    unfinishedCalls_.erase(value.object());
    return reference;
  }

  bool userDefines(const Class& type, std::string_view method) {
    const frontend::Symbol* member = modules.member(type, method);
    return member && !member->owner->module->isLibrary();
  }

  Reference addInstance(const Value& value) {
    const Class& type = classOf(value);
    const auto slot = [&](std::string_view name) {
      return value.as<rt::Instance>().slots()[type.slotOf(name).value()];
    };
    if (type.is(kBundleModule, "Absent")) return append({"absent", {add(slot("_reason_"))}});
    if (type.isEnum) return addCall(value, [&] { return addClass(type, false); }, {slot("_value_")});
    if (userDefines(type, "__getstate__") && userDefines(type, "__setstate__")) {
      const Reference made = addClass(type, false);
      return make(value, "stateful", [&](auto& parts) {
        parts = {made, add(machine.perform("method", "__getstate__", {&value, 1}))};
        if (type.wrapped) parts.push_back(add(rt::underlying(value)));
      });
    }
    if (type.isLayer && slot("_children_").isBound()) return addLayer(value, type);
    if (type.module->isLibrary()) {
      if (const Value recipe = callLibrary(kBundleModule, "recipe_for", {value}); recipe.is(Tag::Tuple)) {
        const std::vector<Value> parts = rt::itemsOf(recipe);
        return addCall(value, [&] { return add(parts.front()); }, {parts.begin() + 1, parts.end()});
      }
      const auto isResource = [](const Value& held) { return held.is(Tag::Native) || held.is(Tag::Generator); };
      if (std::ranges::any_of(value.as<rt::Instance>().slots(), isResource))
        throw Unsavable{fmt::format("a '{}'", type.name)};
    }
    const Reference made = addClass(type, false);
    return make(value, "object", [&](auto& parts) {
      parts = {made, type.wrapped ? add(rt::underlying(value)) : Item()};
      addSlots(parts, value, [&](const std::string& name) { return !type.wrapped || name != "_value_"; });
    });
  }

  void addSlots(std::vector<Item>& parts, const Value& value, const std::function<bool(const std::string&)>& isWanted) {
    const std::vector<std::string>& names = rt::classOf(value).slots;
    for (std::size_t index = 0; index < names.size(); ++index) {
      const Value held = value.as<rt::Instance>().slots()[index];
      if (!held.isBound() || !isWanted(names[index])) continue;
      parts.emplace_back(names[index]);
      parts.push_back(addAs(names[index], held));
    }
  }

  Reference addLayer(const Value& value, const Class& type) {
    const Reference made = addClass(type, false);
    const std::vector<Value> state = rt::itemsOf(callLibrary(kBundleModule, "parts_of_layer", {value}));
    const Class& base = modules.classNamed("torch.nn.modules.module", "Module");
    const auto isOwn = [&](const std::string& name) {
      const auto lists = [&](const Value& table) { return table.as<rt::Dict>().find(rt::Str::make(name)).isBound(); };
      return name == "training" || (!base.slotOf(name) && std::none_of(state.begin(), state.begin() + 3, lists));
    };
    return make(value, "layer", [&](auto& parts) {
      parts = {made};
      addAll(parts, {state.begin(), state.end() - 1});
      addSlots(parts, value, isOwn);
      for (const rt::Dict::Entry& entry : state.back().as<rt::Dict>().entries()) {
        const std::string name(rt::textOf(entry.key));
        if (isOwn(name)) parts.emplace_back(name), parts.push_back(addAs(name, entry.value));
      }
    });
  }

  Purpose purpose_;
  Image image_;
  Excerpts excerpts_{modules, machine};
  std::unordered_map<const rt::Object*, std::pair<Value, Reference>> known_;
  std::unordered_map<const rt::Object*, Name> named_;
  std::unordered_set<const rt::Object*> unfinishedCalls_;
  std::unordered_map<std::string, Reference> shared_;
  std::unordered_map<const void*, std::size_t> storages_;
  std::vector<std::string> path_;
  bool isLenient_ = false;
  int depth_ = 0;
};

}  // namespace

Image capture(const Value& root, Purpose purpose) { return Capture(purpose).run(root); }

}  // namespace taper::snapshot
