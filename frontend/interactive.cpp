#include "frontend/interactive.h"

#include "frontend/program_state.h"
#include "runtime/dict.h"
#include "runtime/sequences.h"

namespace taper::frontend {
namespace {

using rt::Tag;

// The type of a value as it is now, contents included. A later store would make it wrong, so no code runs on it.
class Snapshot {
 public:
  explicit Snapshot(Inference& inference) : inference_(inference), types_(inference.types) {}

  Type of(const rt::Value& value, const void* maker, int depth = 0) {
    const Type outline = inference_.typeOf(rt::dispatchKey(value));
    if (depth == kDeepest || budget_-- <= 0 || !outline.single()) return outline;
    Atom atom = *outline.single();
    if (atom.tag == Tag::Tuple) {
      std::vector<Type> items;
      for (const rt::Value& item : rt::itemsOf(value))
        items.push_back(of(item, &value.as<rt::Tuple>().items()[items.size()], depth + 1));
      Atom tuple = *types_.tuple(std::move(items)).single();
      tuple.type = atom.type;
      return types_.of(tuple);
    }
    if (atom.tag != Tag::Instance && (atom.tag < Tag::List || atom.tag > Tag::Set)) return outline;
    atom.site = types_.site(maker, nullptr, atom.tag, atom.type);
    const auto add = [&](std::size_t cell, const rt::Value& held) {
      if (held.isBound()) types_.store(types_.of(atom), cell, of(held, &types_.cellOf(*atom.site, cell), depth + 1));
    };
    if (atom.tag == Tag::Instance) {
      for (std::size_t slot = 0; slot < value.as<rt::Instance>().slotCount; ++slot)
        add(slot, value.as<rt::Instance>().slots()[slot]);
    } else if (atom.tag == Tag::List) {
      for (std::int64_t index = 0; index < value.as<rt::List>().size(); ++index) add(0, value.as<rt::List>().at(index));
    } else {
      for (const rt::Dict::Entry& entry : value.as<rt::Dict>().entries())
        add(kKeys, entry.key), add(kValues, entry.value);
    }
    return types_.of(atom);
  }

 private:
  static constexpr int kDeepest = 6;

  Inference& inference_;
  Types& types_;
  int budget_ = 1000;
};

}  // namespace

class Interactive::Inputs {
 public:
  Inputs(Program::State& state, const std::string& path, Globals globals)
      : state_(state),
        inference_(state.inference),
        modules_(inference_.modules),
        main_(modules_.addMain(path, "")),
        globals_(std::move(globals)) {
    state.mainModule = &main_;
    main_.isInteractive = true;
    // As in Python, the last value echoed is kept apart from any `_` of the user's, which hides it.
    for (const char* name : {"_", "_.echoed"}) main_.symbols[name].variable = &modules_.addGlobal(main_, "_");
  }

  ir::Function* submit(const std::string& path, std::string_view bytes, bool echoes, lang::Diagnostics& diagnostics) {
    if (!read(path, bytes, diagnostics)) return nullptr;
    Instance& input = check(echoes ? Input::Use::Echo : Input::Use::Run, diagnostics);
    globals_(main_.startedSlot) = rt::Value::ofInt(0);
    if (diagnostics.empty()) return &state_.declare(input);
    conclude();
    return nullptr;
  }

  // A variable that an unfinished statement was to assign keeps its value. A constant has none but the symbol's.
  void conclude() {
    const auto unfinished = std::span(main_.tree.body).subspan(globals_(main_.startedSlot).asInt());
    for (auto entry = main_.symbols.begin(); entry != main_.symbols.end();) {
      const Symbol& symbol = entry->second;
      const bool isUndone = std::ranges::count(unfinished, symbol.binding) != 0 && !symbol.variable;
      const auto earlier = before_.find(entry->first);
      if (isUndone && earlier != before_.end()) entry->second = earlier->second;
      entry = isUndone && earlier == before_.end() ? main_.symbols.erase(entry) : std::next(entry);
    }
    std::erase_if(main_.starImports,
                  [&](const lang::Import* import) { return std::ranges::count(unfinished, import) != 0; });
  }

  std::optional<Inspection> inspect(std::string_view expression, lang::Diagnostics& diagnostics) {
    if (!read("<stdin>", expression, diagnostics)) return std::nullopt;
    if (main_.tree.body.size() != 1 || !main_.tree.body.front()->as<lang::Evaluate>()) {
      diagnostics.error(main_.tree.body.empty() ? lang::Span() : main_.tree.body.back()->span,
                        "expected one expression");
      return std::nullopt;
    }
    Instance* root = &check(Input::Use::Inspect, diagnostics);
    const Type type = root->result.type;
    Inspection found{inference_.types.describe(type)};
    for (const Atom& atom : type.atoms())
      std::ranges::copy(modules_.attributeNames(atom), std::back_inserter(found.attributes));
    Definition* function = type.single() ? type.single()->function : nullptr;
    if (function && function->method) function = function->method;
    if (function && function->kind <= Definition::Kind::Lambda && !function->module->isLibrary()) {
      root = &state_.inference.instantiateAsDeclared(*function);
      inference_.settle();
      found.type = fmt::format("def {} -> {}", inference_.describeSignature(*root),
                               inference_.types.describe(function->isGenerator ? root->generator : root->result.type));
    }
    found.functions = state_.lowerUsers(*root);
    if (root->definition == main_.topLevel && found.functions.size() > 1)
      found.functions.erase(found.functions.begin());
    main_.symbols = before_;
    return diagnostics.empty() ? std::optional(std::move(found)) : std::nullopt;
  }

  std::vector<std::string> names() {
    std::vector<std::string> names = modules_.namesIn(main_);
    std::erase_if(names, [&](const std::string& name) {
      const Symbol* symbol = modules_.attribute(main_, name);
      return !symbol || name == "_.echoed" || (symbol->variable && !globals_(symbol->variable->slot).isBound());
    });
    std::ranges::copy(modules_.builtinNames(main_), std::back_inserter(names));
    return names;
  }

  std::vector<std::string> namesIn(std::string_view name) {
    const Module* module = modules_.find(main_, name);
    return module ? modules_.namesIn(*module) : std::vector<std::string>();
  }

  std::vector<std::string> moduleNames() { return modules_.moduleNames(); }

 private:
  bool read(const std::string& path, std::string_view bytes, lang::Diagnostics& diagnostics) {
    // A module that could not be imported may have been mended since.
    modules_.forget([&](const Module& module) { return &module != &main_ && !globals_(module.startedSlot).isBound(); });
    modules_.readInput(main_, path, bytes, diagnostics);
    return diagnostics.empty();
  }

  void declare() {
    before_ = main_.symbols;
    modules_.declare(main_);
    for (const auto& entry : main_.symbols) {
      const Symbol* symbol = modules_.attribute(main_, entry.first);
      const auto earlier = before_.find(entry.first);
      if (symbol && symbol->variable && earlier != before_.end() && earlier->second.constant.isBound())
        globals_(symbol->variable->slot) = earlier->second.constant;
    }
  }

  Instance& check(Input::Use use, lang::Diagnostics& diagnostics) {
    inference_.forgetInstances(*main_.topLevel);
    state_.operations.clear();
    declare();
    Types& types = inference_.types;
    Input& input = inference_.input.emplace(Input{use});
    for (Variable* variable : main_.topLevel->variables) {
      if (variable->slot < 0) continue;
      const rt::Value& value = globals_(variable->slot);
      const bool inspects = use == Input::Use::Inspect && value.isBound();
      const Type type = inspects ? Snapshot(inference_).of(value, variable) : inference_.typeOf(rt::dispatchKey(value));
      variable->cell.type = inspects ? type : types.any();
      input.variables.emplace_back(variable, type);
    }
    Instance* instance = &inference_.instantiate(*main_.topLevel, {}, nullptr);
    for (const auto& [name, symbol] : main_.symbols) {
      if (symbol.constant.isBound()) types.escape(inference_.typeOf(symbol.constant));
    }
    inference_.settle();
    inference_.report({&instance, 1}, diagnostics);
    return *instance;
  }

  Program::State& state_;
  Inference& inference_;
  Modules& modules_;
  Module& main_;
  Globals globals_;
  Symbols before_;  // As they were before the latest input.
};

Interactive::Interactive(Program& program, const std::string& path, Globals globals)
    : inputs_(std::make_unique<Inputs>(*program.state_, path, std::move(globals))) {}

Interactive::~Interactive() = default;

ir::Function* Interactive::submit(const std::string& path, std::string_view bytes, bool echoes,
                                  lang::Diagnostics& diagnostics) {
  return inputs_->submit(path, bytes, echoes, diagnostics);
}

void Interactive::conclude() { inputs_->conclude(); }

std::optional<Interactive::Inspection> Interactive::inspect(std::string_view expression,
                                                            lang::Diagnostics& diagnostics) {
  return inputs_->inspect(expression, diagnostics);
}

std::vector<std::string> Interactive::names() { return inputs_->names(); }

std::vector<std::string> Interactive::namesIn(std::string_view module) { return inputs_->namesIn(module); }

std::vector<std::string> Interactive::moduleNames() { return inputs_->moduleNames(); }

}  // namespace taper::frontend
