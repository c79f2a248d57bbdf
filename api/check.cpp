#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "api/support.h"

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

  Outcome outcome() const {
    const int status = list_.empty() ? 0 : 1;
    return options_.json ? Outcome{status, list_.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"}
                         : Outcome{status, "", text_};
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
  std::string text_;
};

}  // namespace

Outcome checkAll(const std::vector<Source>& sources, const CheckOptions& options) {
  return api::protectedCall([&] {
    Report report(options);
    for (const Source& source : sources) report.check(source);
    return report.outcome();
  });
}

Outcome check(const Source& source, bool strict) { return checkAll({source}, {.strict = strict}); }

}  // namespace taper
