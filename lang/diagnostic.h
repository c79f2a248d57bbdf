// Compile errors. Each says what was found; its notes say what would help. Checking goes on after one.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "lang/source.h"

namespace taper::lang {

struct Diagnostic {
  struct Note {
    Span span;
    std::string text;
  };

  template <typename... Arguments>
  Diagnostic& note(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return noteAt({}, format, std::forward<Arguments>(arguments)...);
  }

  template <typename... Arguments>
  Diagnostic& noteAt(Span place, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    notes.push_back({place, fmt::format(format, std::forward<Arguments>(arguments)...)});
    return *this;
  }

  // Adds "did you mean ...?" if one of the candidates is a likely slip for `name`.
  Diagnostic& suggest(std::string_view name, std::span<const std::string> candidates);

  // It and its notes, each with its line and a marker under the span.
  std::string render(bool colour) const;

  Span span;
  std::string text;
  std::vector<Note> notes;
};

class Diagnostics {
 public:
  template <typename... Arguments>
  Diagnostic& error(Span span, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return add({span, fmt::format(format, std::forward<Arguments>(arguments)...), {}});
  }

  Diagnostic& add(Diagnostic diagnostic) { return all_.emplace_back(std::move(diagnostic)); }
  bool empty() const { return all_.empty(); }
  const std::deque<Diagnostic>& all() const { return all_; }

  std::vector<const Diagnostic*> sorted() const;  // In source order, one per place.
  std::string render(bool colour = false) const;  // The first hundred of those.

 private:
  std::deque<Diagnostic> all_;
};

}  // namespace taper::lang
