// The way back from generated code to the archive's, and from there to its author's source.
#pragma once

#include "archive/torchscript/code.h"

namespace taper::archive::torchscript {

class Origins final : public lang::Provenance {
 public:
  Origins(zip::Reader& zip, const Code& code, int version, const std::vector<rt::Value>& constants);

  // What gives the same text again: an archive with only the code, and those of its constants that are ints.
  void writeCode(const Sink& sink) const;
  const std::vector<std::optional<std::int64_t>>& integers() const { return integers_; }

  // The generated text from `offset` on stands for `place`, or for nothing. Offsets must not decrease.
  void mark(std::size_t offset, lang::Span place);

  lang::Span placeOf(std::uint32_t offset) const override;
  std::string nameOf(const std::string& identifier) const override;

 private:
  struct Mark {
    std::uint32_t offset;
    lang::Span place;
  };

  // Its debug record is read only when a place in it has to be shown.
  struct File {
    std::shared_ptr<const lang::SourceFile> source;
    std::function<std::string()> debugRecord;
    bool isRead = false;
    std::vector<Mark> authors;
    std::deque<lang::SourceFile> excerpts;
  };

  static lang::Span placeIn(const std::vector<Mark>& marks, std::uint32_t offset);
  static void readDebugRecord(File& file, std::string_view bytes);

  int version_;
  std::vector<std::optional<std::int64_t>> integers_;
  std::vector<Mark> marks_;
  mutable std::map<const lang::SourceFile*, File> files_;
};

// The int that a constant of an archive is, if it is one.
std::optional<std::int64_t> integerIn(const rt::Value& constant);

// The identifier in generated code for a definition, or with the number 0 for a method.
std::string generatedName(std::size_t number, std::string_view name);

}  // namespace taper::archive::torchscript
