#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "api/shapes.h"

namespace taper {
namespace {

using Json = nlohmann::ordered_json;

Json messageAt(lang::Span span, const std::string& text) {
  Json message = Json::object();
  if (span.file) {
    const lang::Position begin = span.file->position(span.begin);
    const lang::Position end = span.file->position(span.end);
    message = {{"file", span.file->path()},
               {"line", begin.line},
               {"column", begin.column},
               {"end_line", end.line},
               {"end_column", span.end > span.begin ? end.column : end.column + 1}};
  }
  message["message"] = text;
  return message;
}

// Several files may import one module, whose errors are listed once.
class Report {
 public:
  explicit Report(const CheckOptions& options) : options_(options) {}

  void check(const Source& source) {
    frontend::Program program(api::optionsFor(source, options_.strict));
    lang::Diagnostics diagnostics;
    try {
      program.load(source.path, api::readSource(source), diagnostics);
    } catch (const api::Failure& failure) {
      const std::string_view reason = std::string_view(failure.errors).substr(failure.errors.find(' ') + 1);
      text_ += failure.errors;
      list_.push_back(
          {{"file", source.path}, {"message", reason.substr(0, reason.size() - 1)}, {"notes", Json::array()}});
    }
    for (const lang::Diagnostic* error : diagnostics.sorted()) add(*error);
  }

  void findShapes(const Source& source) {
    const api::ShapeFinder finder(source, options_);
    for (const lang::Diagnostic& error : finder.diagnostics().all()) add(error);
    for (const auto& [name, type] : finder.results()) {
      results_.push_back({{"name", name}, {"type", type}});
      output_ += fmt::format("{}: {}\n", name, type);
    }
  }

  bool hasErrors() const { return !list_.empty(); }

  Outcome outcome() const {
    const int status = hasErrors() ? 1 : 0;
    if (!options_.json) return {status, output_, text_};
    const Json all = options_.entry.empty() ? list_ : Json{{"errors", list_}, {"results", results_}};
    return {status, all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"};
  }

 private:
  void add(const lang::Diagnostic& error) {
    Json entry = messageAt(error.span, error.text);
    Json identity = entry;
    if (error.span.file) identity["file"] = std::filesystem::path(error.span.file->path()).lexically_normal().string();
    if (!seen_.insert(std::move(identity)).second) return;
    entry["notes"] = Json::array();
    for (const lang::Diagnostic::Note& note : error.notes) entry["notes"].push_back(messageAt(note.span, note.text));
    list_.push_back(std::move(entry));
    text_ += error.render(options_.colour);
  }

  const CheckOptions& options_;
  std::set<Json> seen_;
  Json list_ = Json::array();
  Json results_ = Json::array();
  std::string text_;
  std::string output_;
};

}  // namespace

Outcome checkAll(const std::vector<Source>& sources, const CheckOptions& options) {
  return api::protectedCall([&] {
    if (options.entry.empty() && !options.inputs.empty()) api::misused("inputs need an entry");
    if (!options.entry.empty() && sources.size() != 1) api::misused("an entry needs exactly one file");
    Report report(options);
    for (const Source& source : sources) report.check(source);
    if (!options.entry.empty() && !report.hasErrors()) report.findShapes(sources.front());
    return report.outcome();
  });
}

Outcome check(const Source& source, bool strict) { return checkAll({source}, {.strict = strict}); }

}  // namespace taper
