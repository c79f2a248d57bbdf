#include "lang/diagnostic.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace taper::lang {
namespace {

constexpr std::size_t kMostErrorsShown = 100;
constexpr std::size_t kWidestExcerpt = 240;
constexpr std::size_t kLongestSuggestion = 100;  // Comparing two names takes the product of their lengths.

// Edits that turn one name into another, where swapping two neighbours is one edit.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> previous(to.size() + 1);
  std::vector<std::size_t> current(to.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const bool same = std::tolower(from[i - 1]) == std::tolower(to[j - 1]);
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (same ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
  }
  return current.back();
}

std::size_t startOfCharacter(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80) --at;
  return at;
}

void renderMessage(std::string& out, Span span, bool isError, std::string_view text, bool colour) {
  const auto paint = [colour](std::string_view style, std::string_view part) {
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, part) : std::string(part);
  };
  const std::string_view style = isError ? "1;31" : "1;36";
  const std::string message =
      fmt::format("{} {}\n", paint(style, isError ? "error:" : "note:"), isError ? paint("1", text) : text);
  if (!span.file) {
    out += message;
    return;
  }
  const Position position = span.file->position(span.begin);
  const Address address = span.file->address(position.line);
  out += paint("1", fmt::format("{}:{}:{}:", address.path, address.line, position.column)) + " " + message;

  std::string_view line = span.file->line(position.line);
  std::size_t start = span.begin - (line.data() - span.file->text().data());
  if (line.size() > kWidestExcerpt) {
    const std::size_t skipped = startOfCharacter(line, start - std::min(start, kWidestExcerpt / 2));
    line = line.substr(skipped, startOfCharacter(line, skipped + kWidestExcerpt) - skipped);
    start -= skipped;
  }
  std::string marker;
  for (const char byte : line.substr(0, start)) {
    if ((byte & 0xC0) != 0x80) marker += byte == '\t' ? '\t' : ' ';
  }
  const std::size_t width = countCodePoints(line.substr(std::min(start, line.size()), span.end - span.begin));
  marker += paint(style, '^' + std::string(std::max<std::size_t>(width, 1) - 1, '~'));
  const std::string number = fmt::format("{:>5}", address.line);
  out += fmt::format("{} | {}\n{} | {}\n", number, line, std::string(number.size(), ' '), marker);
}

}  // namespace

Diagnostic& Diagnostic::suggest(std::string_view name, std::span<const std::string> candidates) {
  if (name.size() > kLongestSuggestion) return *this;
  const std::string* nearest = nullptr;
  std::size_t limit = std::min<std::size_t>(name.size() / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate == name || candidate.size() > name.size() + limit || name.size() > candidate.size() + limit) continue;
    if (const std::size_t distance = editDistance(name, candidate); distance < limit) {
      limit = distance;
      nearest = &candidate;
    }
  }
  return nearest ? note("did you mean '{}'?", *nearest) : *this;
}

std::string Diagnostic::render(bool colour) const {
  std::string out;
  renderMessage(out, span, true, text, colour);
  for (const Note& note : notes) renderMessage(out, note.span, false, note.text, colour);
  return out;
}

std::vector<const Diagnostic*> Diagnostics::sorted() const {
  const auto place = [](const Diagnostic* diagnostic) {
    const Span span = diagnostic->span;
    return std::tuple(span.file ? std::string_view(span.file->path()) : diagnostic->text, span.begin, span.end);
  };
  std::vector<const Diagnostic*> sorted;
  sorted.reserve(all_.size());
  for (const Diagnostic& diagnostic : all_) sorted.push_back(&diagnostic);
  std::ranges::stable_sort(sorted, {}, place);
  sorted.erase(std::ranges::unique(sorted, {}, place).begin(), sorted.end());
  return sorted;
}

std::string Diagnostics::render(bool colour) const {
  const std::vector<const Diagnostic*> errors = sorted();
  std::string out;
  for (std::size_t index = 0; index < std::min(errors.size(), kMostErrorsShown); ++index)
    out += errors[index]->render(colour);
  if (errors.size() > kMostErrorsShown)
    out += fmt::format("note: 'taper check' lists {} more errors\n", errors.size() - kMostErrorsShown);
  return out;
}

}  // namespace taper::lang
