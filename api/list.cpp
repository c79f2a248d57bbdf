#include "api/entry.h"
#include "fuser/fuser.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "jit/analysis/uses.h"
#include "jit/inspect/wording.h"
#include "jit/memory_plan.h"
#include "jit/optimiser.h"
#include "jit/passes/passes.h"
#include "jit/specialiser.h"
#include "lang/parse.h"
#include "runtime/str.h"

namespace taper {
namespace {

using api::Failure;
using api::misused;

bool isForGpu(Stage stage) { return stage >= Stage::Cuda; }
bool listsKernels(Stage stage) { return (stage >= Stage::Loops && stage <= Stage::Assembly) || isForGpu(stage); }

fuser::Listing listingFor(Stage stage) {
  if (isForGpu(stage)) return stage == Stage::Cuda ? fuser::Listing::Cuda : fuser::Listing::Ptx;
  return stage == Stage::Loops  ? fuser::Listing::Loops
         : stage == Stage::Llvm ? fuser::Listing::Llvm
                                : fuser::Listing::Assembly;
}

std::string listFunctions(std::span<ir::Function* const> functions, const ListOptions& options) {
  const std::vector<std::string_view> passes(options.passes.begin(), options.passes.end());
  for (ir::Function* function : functions) jit::runPasses(*function, passes, true);
  if (options.stage == Stage::Ir) return ir::print(functions);
  if (options.stage == Stage::Dot) return ir::printDot(functions);
  std::string out;
  const auto add = [&](const std::string& text) { out += out.empty() ? text : "\n" + text; };
  for (const ir::Function* function : functions) {
    if (options.stage == Stage::Bytecode) add(interpreter::disassemble(interpreter::compile(*function)));
    if (options.stage == Stage::Plan && !jit::isFlat(function->body))
      misused("only a specialised graph has a memory plan");
    if (options.stage == Stage::Plan) add(jit::print(jit::planMemory(function->body)));
    ir::walk(function->body, [&](const ir::Node& node) {
      if (listsKernels(options.stage) && node.form() == ir::Form::Group)
        add(fuser::list(node, listingFor(options.stage)));
    });
  }
  if (out.empty() && listsKernels(options.stage)) throw Failure{"error: there is nothing to fuse\n"};
  return out;
}

std::string listIrText(const Source& source, const ListOptions& options) {
  if (options.stage < Stage::Ir || !options.entry.empty())
    misused("a .tir file has no syntax tree, inferred types or entry to specialise");
  const lang::SourceFile file(source.path, api::readSource(source));
  lang::Diagnostics diagnostics;
  ir::Module module;
  const std::vector<ir::Function*> functions = ir::parse(file, module, diagnostics);
  for (const ir::Function* function : functions) ir::verify(*function, diagnostics);
  api::requireNoErrors(diagnostics, options.colour);
  return listFunctions(functions, options);
}

// The entry is specialised as if called from a frame of its arguments.
std::string listEntry(const Source& source, const ListOptions& options) {
  std::vector<rt::Value> arguments;
  std::vector<rt::Tag> tags;
  std::string parameters;
  std::string passed;
  for (const std::string& input : options.inputs) {
    const auto [keyword, text] = api::splitInput(input);
    tags.push_back(arguments.emplace_back(api::parseInput(text)).tag());
    parameters += fmt::format("input{}, ", tags.size());
    passed += fmt::format("{}input{}, ", keyword, tags.size());
  }
  const api::EntryProgram program(source, options.entry, false,
                                  fmt::format("def _caller_({}): return _entry_({})", parameters, passed), tags);
  api::requireNoErrors(program.diagnostics(), options.colour);
  interpreter::Machine& machine = program.machine();
  interpreter::Code& code = *program.caller();
  arguments.insert(arguments.begin(), program.module());
  arguments.resize(code.registers.size());
  jit::Histories history;
  const std::vector<interpreter::RegisterSet> live = interpreter::liveRegisters(code);
  const jit::Specialisation outcome = jit::specialise(machine, {code, live, arguments.data(), 0}, history);
  if (const auto& [what, where, followsTensors] = outcome.obstacle; !outcome.region) {
    const std::string why =
        what.empty() ? "it computes no tensor" : fmt::format("{} ({})", what, jit::Line::of(where).name());
    throw Failure{fmt::format("error: cannot specialise '{}': {}\n", options.entry, why)};
  }
  outcome.region->function.name = options.entry.substr(0, options.entry.find('('));
  // Weights are packed only for the CPU, so this gives a GPU's groups even where the tensors are not on one.
  const jit::Liberty liberty = isForGpu(options.stage) ? jit::Liberty::None : jit::Liberty::Winograd;
  if (options.passes.empty()) jit::optimiseRegion(outcome.region->function, true, liberty);
  return listFunctions(std::array{&outcome.region->function}, options);
}

std::string listProgram(const Source& source, const ListOptions& options) {
  for (const std::string& pass : options.passes) {
    if (std::ranges::count(jit::allPasses(), pass, &jit::Pass::name) == 0)
      misused(fmt::format("there is no pass named '{}'", pass));
  }
  if (options.entry.empty() && !options.inputs.empty()) misused("inputs need an entry");
  if (options.stage < Stage::Ir && (!options.entry.empty() || !options.passes.empty()))
    misused("an entry or a pass has no effect on the syntax tree or the types");
  if (source.path.ends_with(".tir")) return listIrText(source, options);
  if (options.stage == Stage::Ast) {
    const lang::SourceFile file(source.path, api::readSource(source));
    lang::Diagnostics diagnostics;
    const lang::Tree tree = lang::parse(file, diagnostics);
    api::requireNoErrors(diagnostics, options.colour);
    return lang::dump(tree.body);
  }
  if ((listsKernels(options.stage) || options.stage == Stage::Plan) && options.entry.empty())
    misused("kernels are compiled for given inputs, so name an entry and its inputs");
  if (!options.entry.empty()) return listEntry(source, options);
  const std::unique_ptr<frontend::Program> program = api::load(source, options.colour);
  if (options.stage == Stage::Types) return program->describeTypes();

  // With no passes named, the listing is of what would run. Otherwise only the library's functions have been tidied.
  jit::Optimiser linker(program->linker(), true);
  const std::vector<ir::Function*> functions = program->userFunctions();
  for (ir::Function* function : functions) {
    if (options.passes.empty()) linker.materialise(*function);
    ir::walk(function->body, [&](const ir::Node& node) {
      if (node.callee && node.callee->isLibrary) linker.materialise(*node.callee);
    });
  }
  return listFunctions(functions, options);
}

}  // namespace

Outcome list(const Source& source, const ListOptions& options) {
  return api::protectedCall([&] { return Outcome{0, listProgram(source, options)}; });
}

std::vector<std::string> passNames() {
  std::vector<std::string> names;
  for (const jit::Pass& pass : jit::allPasses()) names.emplace_back(pass.name);
  return names;
}

}  // namespace taper
