#include "api/shapes.h"

#include "api/engine.h"
#include "ir/text.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "stdlib/stdlib.h"

namespace taper::api {
namespace {

// The Python for one argument, which may start with `keyword=`.
std::string argumentFor(std::string_view input) {
  const std::size_t name = input.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  const std::size_t start = name != std::string_view::npos && input[name] == '=' ? name + 1 : 0;
  const rt::Value value = parseInput(std::string(input.substr(start)));
  if (!value.is(rt::Tag::Tensor)) return std::string(input);
  const rt::Layout& layout = value.as<rt::Tensor>().layout;
  return fmt::format("{}_shapes_.tensor('{}', {}, {})", input.substr(0, start), rt::nameOf(layout.dtype),
                     rt::toString(layout.sizes), rt::toString(layout.strides));
}

std::string callOf(const CheckOptions& options) {
  std::string arguments;
  for (const std::string& input : options.inputs) arguments += argumentFor(input) + ", ";
  return fmt::format(
      "\nimport _shapes as _shapes_\n_entry_ = _shapes_.prepare({})\n"
      "def _describe_(): return _shapes_.describe(_entry_({}))\n",
      options.entry, arguments);
}

}  // namespace

ShapeFinder::ShapeFinder(const Source& source, const CheckOptions& options)
    : path_(source.path), entry_(options.entry), appended_(callOf(options)) {
  frontend::Options slicing = optionsFor(source, options.strict);
  slicing.slicesMain = true;
  program_ = std::make_unique<frontend::Program>(std::move(slicing));
  lang::Diagnostics found;
  const bool isLoaded = program_->load(source.path, readSource(source) + appended_, found);
  if (ir::Function* describe = isLoaded ? program_->entry("_describe_", {}, found) : nullptr) run(source, *describe);
  for (const lang::Diagnostic* error : found.sorted()) add(*error);
}

void ShapeFinder::run(const Source& source, ir::Function& describe) {
  stdlib::beginDryRun();
  Engine engine(*program_, source, {.jit = Jit::Off});
  interpreter::Machine& machine = engine.machine();
  rt::Value listed;
  if (!machine.call(machine.codeOf(program_->main()), {}, &listed)) return report(machine.takeException());
  const rt::AbstractScope abstract;
  if (!machine.call(machine.codeOf(describe), std::array{program_->mainModule()}, &listed))
    return report(machine.takeException());
  for (const rt::Value& result : rt::itemsOf(listed)) {
    const std::span<const rt::Value> parts = result.as<rt::Tuple>().items();
    results_.push_back({std::string(rt::textOf(parts[0])), std::string(rt::textOf(parts[1]))});
  }
}

void ShapeFinder::report(const rt::Value& exception) {
  std::vector<interpreter::Place> places = interpreter::placesOf(exception);
  lang::Diagnostic error{places.empty() ? lang::Span{} : places.back().span, rt::str(exception), {}};
  if (error.text.empty()) error.text = rt::typeName(exception);
  for (std::size_t index = places.size(); index-- > 1;) {
    if (!(places[index - 1].span == places[index].span))
      error.noteAt(places[index - 1].span, "in this call of '{}'", places[index].function->displayName);
  }
  add(std::move(error));
}

// The user never sees the appended code.
void ShapeFinder::add(lang::Diagnostic error) {
  std::erase_if(error.notes, [&](const lang::Diagnostic::Note& note) { return isAppended(note.span); });
  if (isAppended(error.span)) {
    error.span = {};
    error.text = fmt::format("cannot call the entry '{}': {}", entry_, error.text);
  }
  diagnostics_.add(std::move(error));
}

bool ShapeFinder::isAppended(lang::Span span) const {
  return span.file && span.file->path() == path_ && span.begin + appended_.size() >= span.file->text().size();
}

}  // namespace taper::api
