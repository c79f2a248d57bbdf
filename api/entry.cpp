#include "api/entry.h"

#include "ir/text.h"
#include "runtime/repr.h"
#include "stdlib/process.h"

namespace taper::api {

std::pair<std::string, std::string> splitInput(const std::string& input) {
  const std::size_t name = input.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  const std::size_t start = name != std::string::npos && input[name] == '=' ? name + 1 : 0;
  return {input.substr(0, start), input.substr(start)};
}

rt::Value parseInput(const std::string& text) {
  if (const std::optional<ir::Type> type = ir::parseType(text); type && type->layout())
    return rt::Tensor::abstract(*type->layout());
  if (const std::optional<rt::Value> constant = ir::parseConstant(text); constant && constant->isBound())
    return *constant;
  misused(fmt::format("the input '{}' is neither a tensor type, such as float32[2,3], nor a literal", text));
}

EntryProgram::EntryProgram(const Source& source, std::string name, bool strict, const std::string& caller,
                           std::span<const rt::Tag> parameters)
    : path_(source.path),
      name_(std::move(name)),
      appended_(fmt::format("\nimport _shapes as _shapes_\n_entry_ = _shapes_.prepare({})\n{}\n", name_, caller)) {
  frontend::Options slicing = optionsFor(source, strict);
  slicing.slicesMain = true;
  program_ = std::make_unique<frontend::Program>(std::move(slicing));
  lang::Diagnostics found;
  const bool isLoaded = program_->load(source.path, readSource(source) + appended_, found);
  ir::Function* function = isLoaded ? program_->entry("_caller_", parameters, found) : nullptr;
  for (const lang::Diagnostic* error : found.sorted()) add(*error);
  if (!function) return;
  stdlib::Process::current().isDryRun = true;
  engine_ = std::make_unique<Engine>(*program_, source, RunOptions{.jit = Jit::Off});
  if (rt::Value ignored; machine().call(machine().codeOf(program_->main()), {}, &ignored)) {
    caller_ = &machine().codeOf(*function);
  } else {
    report(machine().takeException());
  }
}

void EntryProgram::report(const rt::Value& exception) {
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
void EntryProgram::add(lang::Diagnostic error) {
  std::erase_if(error.notes, [&](const lang::Diagnostic::Note& note) { return isAppended(note.span); });
  if (isAppended(error.span)) {
    error.span = {};
    error.text = fmt::format("cannot call the entry '{}': {}", name_, error.text);
  }
  diagnostics_.add(std::move(error));
}

bool EntryProgram::isAppended(lang::Span span) const {
  return span.file && span.file->path() == path_ && span.begin + appended_.size() >= span.file->text().size();
}

}  // namespace taper::api
