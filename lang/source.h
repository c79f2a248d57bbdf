// Source text, and places in it. The text is always valid UTF-8 with "\n" line ends, whatever the file held.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace taper::lang {

class SourceFile;

// A range of bytes. One with no file stands for no place.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  Span to(Span last) const { return {file, begin, last.end}; }
  std::string_view text() const;

  // The place to show to a person. It differs only in generated text, where there may be none.
  Span original() const;

  bool operator==(const Span&) const = default;
};

// Both count from 1, and columns count code points.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

// An excerpt is pieces of the user's files. Each follows a comment that says where it is from: `# line 12 model.py`.
enum class Origin : std::uint8_t { User, Standard, Excerpt };
inline constexpr std::string_view kLineMark = "# line ";

// A line as a person knows it.
struct Address {
  std::string_view path;
  std::uint32_t line = 0;
};

// What generated text stands for.
class Provenance {
 public:
  virtual ~Provenance() = default;

  virtual Span placeOf(std::uint32_t offset) const = 0;
  virtual std::string nameOf(const std::string& identifier) const = 0;
};

class SourceFile {
 public:
  struct Fault {
    std::uint32_t offset;
    std::string message;
  };

  // Decodes `bytes` as Python does: a byte-order mark, a coding comment and any kind of line end.
  SourceFile(std::string path, std::string_view bytes, Origin origin = Origin::User);
  SourceFile(std::string path, std::string_view generated, std::unique_ptr<Provenance> provenance);
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  bool isStandard() const { return origin_ == Origin::Standard; }
  const Provenance* provenance() const { return provenance_.get(); }  // Null unless the text is generated.

  // What people know a class or function of this file as.
  std::string nameOf(const std::string& identifier) const {
    return provenance_ ? provenance_->nameOf(identifier) : identifier;
  }

  // The first thing that could not be decoded, for which the text has U+FFFD; or why the text is empty.
  const std::optional<Fault>& fault() const { return fault_; }

  Position position(std::uint32_t offset) const;
  std::string_view line(std::uint32_t number) const;  // Without its line end.
  Address address(std::uint32_t number) const;

 private:
  void decode(std::string_view bytes);

  std::string path_;
  std::string text_;
  std::vector<std::uint32_t> lineStarts_;
  std::vector<std::uint32_t> continuations_;  // The bytes that do not start a character, so a column needs no scan.
  std::optional<Fault> fault_;
  Origin origin_;
  std::unique_ptr<Provenance> provenance_;
};

// Reads a source file, or enough of one that is too large for SourceFile to refuse it. On failure, `problem` says why.
std::optional<std::string> readFile(const std::string& path, std::string& problem);

void appendUtf8(std::string& text, char32_t codePoint);
std::size_t countCodePoints(std::string_view text);

}  // namespace taper::lang
