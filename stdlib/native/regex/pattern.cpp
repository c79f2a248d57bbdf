#include "stdlib/native/regex/pattern.h"

#include <algorithm>
#include <map>

#include "runtime/error.h"
#include "runtime/str.h"
#include "stdlib/native/regex/empty_matches.h"
#include "stdlib/native/regex/scanner.h"
#include "stdlib/process.h"

namespace taper::regex {
namespace {

constexpr std::size_t kMostKeptPatterns = 512;
constexpr std::int64_t kCheckpointInterval = 16;

std::size_t byteOffset(std::string_view text, std::span<const std::size_t> checkpoints, std::int64_t index) {
  if (checkpoints.empty() || index < 0) return index;
  std::size_t offset = checkpoints[index / kCheckpointInterval];
  for (index %= kCheckpointInterval; index > 0; --index) offset += rt::widthOfCodePoint(text[offset]);
  return offset;
}

// Shows RE2 the final newline for as long as it lives. Which one is final depends on where the search ends.
class FinalNewline {
 public:
  FinalNewline(std::span<char> code, char usualEdge) : code_(code), usualEdge_(usualEdge) { setEdges('\n'); }
  FinalNewline(const FinalNewline&) = delete;
  FinalNewline& operator=(const FinalNewline&) = delete;
  ~FinalNewline() { setEdges(usualEdge_); }

 private:
  void setEdges(char edge) { code_.front() = code_.back() = edge; }

  std::span<char> code_;
  char usualEdge_;
};

}  // namespace

rt::Ref<Pattern> Pattern::compile(const rt::Value& source, unsigned flags) {
  using Kept = std::map<std::tuple<unsigned, rt::Tag, std::string>, rt::Ref<Pattern>, std::less<>>;
  std::shared_ptr<void>& place = stdlib::Process::current().keptPatterns;
  if (!place) place = std::make_shared<Kept>();
  Kept& kept = *static_cast<Kept*>(place.get());
  const std::tuple key(flags, source.tag(), contentsOf(source));
  if (const auto known = kept.find(key); known != kept.end()) return known->second;
  auto pattern = rt::Ref<Pattern>::adopt(new Pattern(parse(source, flags)));
  pattern->automaton(kAnchored, pattern->syntax_.endsBeforeFinalNewline);  // A pattern that is too large fails now.
  if (kept.size() == kMostKeptPatterns) kept.clear();
  kept.emplace(key, pattern);
  return pattern;
}

const Automaton& Pattern::automaton(Use use, bool isEncoded) {
  if (isEncoded && !alphabet_) alphabet_.emplace(syntax_);
  if (use == kSearching && (!isEncoded || alphabet_->width() == 1)) use = kAnchored;
  std::optional<Automaton>& made = automata_[isEncoded ? 1 : 0][use];
  if (!made) {
    made.emplace(syntax_, use == kAdvancing ? *advancing_ : syntax_.root, isEncoded ? &*alphabet_ : nullptr,
                 use == kSearching);
  }
  return *made;
}

Pattern::Encoded& Pattern::encode(const rt::Value& subject, bool isUtf8) {
  const auto found = std::find_if(recent_.begin(), recent_.end() - 1,
                                  [&](const Encoded& each) { return each.subject.isSame(subject); });
  std::rotate(recent_.begin(), found, found + 1);
  Encoded& encoded = recent_.front();
  if (encoded.subject.isSame(subject)) return encoded;
  const std::string_view text = contentsOf(subject);
  encoded.subject.clear();
  alphabet_->encode(text, isUtf8, encoded.codes);
  encoded.checkpoints.clear();
  for (std::size_t offset = 0, index = 0; isUtf8; offset += rt::widthOfCodePoint(text[offset]), ++index) {
    if (index % kCheckpointInterval == 0) encoded.checkpoints.push_back(offset);
    if (offset == text.size()) break;
  }
  encoded.subject = subject;
  return encoded;
}

bool Pattern::run(Use use, const rt::Value& subject, std::int64_t start, std::int64_t end, Anchoring anchoring,
                  std::span<Span> groups) {
  const std::string_view text = contentsOf(subject);
  if (subject.is(rt::Tag::Str) == syntax_.isBinary) {
    rt::raise(rt::ErrorKind::TypeError, "cannot use a {} pattern on a {} object", syntax_.isBinary ? "bytes" : "string",
              syntax_.isBinary ? "string-like" : "bytes-like");
  }
  const std::int64_t length = syntax_.isBinary ? std::ssize(text) : subject.as<rt::Str>().length();
  end = std::clamp<std::int64_t>(end, 0, length);
  if (start > end) return false;
  const bool isUtf8 = length != std::ssize(text);
  const bool isEncoded = isUtf8 || syntax_.endsBeforeFinalNewline;
  const Automaton& machine = automaton(use, isEncoded);

  std::string_view codes = text.substr(0, end);
  std::span<const std::size_t> checkpoints;
  std::optional<FinalNewline> finalNewline;
  if (isEncoded) {
    Encoded& encoded = encode(subject, isUtf8);
    const std::size_t width = alphabet_->width();
    codes = std::string_view(encoded.codes).substr(0, end * width);
    checkpoints = encoded.checkpoints;
    if (syntax_.endsBeforeFinalNewline && end > 0 && text[byteOffset(text, checkpoints, end - 1)] == '\n')
      finalNewline.emplace(std::span(encoded.codes).subspan((end - 1) * width, width), alphabet_->newlineEdge());
  }
  if (!machine.match(codes, start, anchoring, groups)) return false;
  for (Span& group : groups) {
    group.firstByte = byteOffset(text, checkpoints, group.start);
    group.endByte = byteOffset(text, checkpoints, group.end);
  }
  return true;
}

bool Pattern::match(const rt::Value& subject, std::int64_t start, std::int64_t end, Anchoring anchoring,
                    std::span<Span> groups) {
  const Use use = anchoring == Anchoring::None ? kSearching : kAnchored;
  return run(use, subject, std::max<std::int64_t>(start, 0), end, anchoring, groups);
}

bool Pattern::matchAfter(const rt::Value& subject, Span previous, std::int64_t end, std::span<Span> groups) {
  if (previous.start != previous.end) return match(subject, previous.end, end, Anchoring::None, groups);
  if (!knowsAdvancing_) advancing_ = withoutEmptyMatches(syntax_.root);
  knowsAdvancing_ = true;
  return (advancing_ && run(kAdvancing, subject, previous.end, end, Anchoring::Start, groups)) ||
         match(subject, previous.end + 1, end, Anchoring::None, groups);
}

}  // namespace taper::regex
