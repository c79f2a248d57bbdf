// A compiled pattern, which finds what Python's `re` finds.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "runtime/objects.h"
#include "stdlib/native/regex/automaton.h"

namespace taper::regex {

class Pattern : public rt::Extension {
 public:
  // Recent patterns are kept, so compiling one again costs a look-up.
  static rt::Ref<Pattern> compile(const rt::Value& source, unsigned flags);

  const Syntax& syntax() const { return syntax_; }

  // Looks between two offsets, which are clamped. There must be one span per group, and one for the whole match.
  bool match(const rt::Value& subject, std::int64_t start, std::int64_t end, Anchoring anchoring,
             std::span<Span> groups);

  // Finds the match after `previous`. An empty one is not found twice.
  bool matchAfter(const rt::Value& subject, Span previous, std::int64_t end, std::span<Span> groups);

 private:
  enum Use : std::uint8_t { kAnchored, kSearching, kAdvancing, kUseCount };

  struct Encoded {
    rt::Value subject;
    std::string codes;
    std::vector<std::size_t> checkpoints;  // Byte offsets at even intervals. None if each character is one byte.
  };

  explicit Pattern(Syntax syntax) : syntax_(std::move(syntax)) {}

  bool run(Use use, const rt::Value& subject, std::int64_t start, std::int64_t end, Anchoring anchoring,
           std::span<Span> groups);
  const Automaton& automaton(Use use, bool isEncoded);
  Encoded& encode(const rt::Value& subject, bool isUtf8);

  Syntax syntax_;
  std::optional<Alphabet> alphabet_;
  std::optional<Node> advancing_;
  bool knowsAdvancing_ = false;
  std::array<std::array<std::optional<Automaton>, kUseCount>, 2> automata_;

  // Newest first. A tokenizer matches one text at many offsets, and must not pay to encode it each time.
  std::array<Encoded, 4> recent_;
};

}  // namespace taper::regex
