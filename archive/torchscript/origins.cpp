#include "archive/torchscript/origins.h"

#include <charconv>

#include "archive/pickle/reader.h"
#include "archive/zip/writer.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::archive::torchscript {
namespace {

using rt::Tag;
using rt::Value;

// Of all the excerpts from one record, each of which is padded with the lines before it.
constexpr std::size_t kMostExcerptBytes = std::size_t{16} << 20U;

[[noreturn]] void raiseMalformed() { rt::raise(rt::ErrorKind::ValueError, "the debug record is malformed"); }

Value checked(const Value& value, Tag tag) {
  if (!value.is(tag)) raiseMalformed();
  return value;
}

const Value& item(const Value& tuple, std::size_t index) {
  const std::span<Value> items = checked(tuple, Tag::Tuple).as<rt::Tuple>().items();
  if (index >= items.size()) raiseMalformed();
  return items[index];
}

std::size_t natural(const Value& number) { return checked(number, Tag::Int).asInt(); }

struct Excerpt {
  std::string path;
  std::size_t firstLine = 0;
  std::string text;
};

// Older records hold the strings themselves, and have no table.
Excerpt excerptOf(const Value& source, const Value& strings) {
  const auto textOf = [&](const Value& given) -> std::string_view {
    return given.is(Tag::None)
               ? ""
               : rt::textOf(checked(given.is(Tag::Int) ? item(strings, natural(given)) : given, Tag::Str));
  };
  Excerpt excerpt{std::string(textOf(item(source, 1))), natural(item(source, 2))};
  const Value& lines = item(source, 0);
  for (const Value& line : lines.is(Tag::List) ? rt::itemsOf(lines) : std::vector{lines}) {
    excerpt.text += textOf(line);
    if (excerpt.text.size() > kMostExcerptBytes) raiseMalformed();
  }
  return excerpt;
}

// The tracer keeps no source, but a stack whose lines read "path(12): function". The author's frame is the innermost
// that is not PyTorch's own.
std::optional<Excerpt> tracedFrame(const Excerpt& excerpt) {
  if (!excerpt.text.starts_with(fmt::format("{}({}): ", excerpt.path, excerpt.firstLine))) return std::nullopt;
  for (std::string_view rest = excerpt.text; rest.find('\n') != std::string_view::npos;
       rest.remove_prefix(rest.find('\n') + 1)) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const std::size_t open = line.rfind('(');
    if (open == std::string_view::npos || line.find("/torch/") != std::string_view::npos) continue;
    Excerpt frame{std::string(line.substr(0, open))};
    std::from_chars(line.data() + open + 1, line.data() + line.size(), frame.firstLine);
    return frame;
  }
  return Excerpt{excerpt.path, excerpt.firstLine};
}

}  // namespace

std::string generatedName(std::size_t number, std::string_view name) {
  return fmt::format("{}{}_{}", kReserved, number, name);
}

std::optional<std::int64_t> integerIn(const Value& constant) {
  const auto* tensor = constant.is(Tag::Tensor) ? &constant.as<rt::Tensor>() : nullptr;
  if (!tensor || tensor->rank() != 0 || tensor->dtype() != rt::DType::Int64) return std::nullopt;
  return rt::item(*tensor).asInt();
}

Origins::Origins(zip::Reader& zip, const Code& code, int version, const std::vector<Value>& constants)
    : version_(version) {
  std::ranges::transform(constants, std::back_inserter(integers_), integerIn);
  for (const Code::File& file : code.files())
    files_[file.source.get()] = {file.source, zip.textLater(file.source->path() + ".debug_pkl")};
}

void Origins::writeCode(const Sink& sink) const {
  std::map<std::string, std::string> records{{"version", std::to_string(version_)}, {"constants.pkl", ""}};
  for (const auto& [source, file] : files_) {
    records[source->path()] = source->text();
    // One that cannot be read only costs the author's lines in tracebacks.
    if (file.debugRecord && !rt::guarded([&] { records[source->path() + ".debug_pkl"] = file.debugRecord(); }))
      rt::takePending();
  }
  zip::Writer zip(sink);
  for (const auto& [name, bytes] : records) zip.add("archive/" + name, bytes);
  zip.finish();
}

void Origins::mark(std::size_t offset, lang::Span place) {
  marks_.push_back({static_cast<std::uint32_t>(offset), place});
}

lang::Span Origins::placeIn(const std::vector<Mark>& marks, std::uint32_t offset) {
  const auto next = std::ranges::upper_bound(marks, offset, {}, &Mark::offset);
  return next == marks.begin() ? lang::Span() : std::prev(next)->place;
}

void Origins::readDebugRecord(File& file, std::string_view bytes) {
  const Value record = pickle::readPlain(bytes, file.source->path());
  const bool hasTable = item(record, 0).is(Tag::Str);
  struct Known {
    const lang::SourceFile* file = nullptr;
    std::size_t padding = 0;
    bool hasText = false;
  };
  std::map<std::uint64_t, Known> sources;
  std::size_t total = 0;
  for (const Value& entry : checked(hasTable ? item(record, 2) : record, Tag::Tuple).as<rt::Tuple>().items()) {
    const Value& range = item(entry, 1);
    const auto [position, isNew] = sources.try_emplace(item(range, 0).bits());
    Known& known = position->second;
    if (isNew) {
      Excerpt excerpt = excerptOf(item(range, 0), hasTable ? item(record, 1) : Value());
      total += excerpt.text.size();
      if (std::optional<Excerpt> frame = tracedFrame(excerpt)) excerpt = std::move(*frame);
      total += excerpt.firstLine;
      if (excerpt.firstLine > kMostExcerptBytes || total > kMostExcerptBytes) raiseMalformed();
      known = {nullptr, std::max<std::size_t>(excerpt.firstLine, 1) - 1, !excerpt.text.empty()};
      if (!excerpt.path.empty())
        known.file = &file.excerpts.emplace_back(excerpt.path, std::string(known.padding, '\n') + excerpt.text);
    }
    const auto offsetAt = [&](std::size_t index) {
      const std::size_t room =
          known.file ? known.file->text().size() - std::min(known.padding, known.file->text().size()) : 0;
      return static_cast<std::uint32_t>(known.padding +
                                        std::min(known.hasText ? natural(item(range, index)) : 0, room));
    };
    file.authors.push_back({static_cast<std::uint32_t>(natural(item(entry, 0))),
                            {known.file, offsetAt(1), std::max(offsetAt(1), offsetAt(2))}});
  }
}

lang::Span Origins::placeOf(std::uint32_t offset) const {
  const lang::Span own = placeIn(marks_, offset);
  if (!own.file) return own;
  File& file = files_.at(own.file);
  if (file.debugRecord && !std::exchange(file.isRead, true)) {
    // A damaged record costs only the places that it would have given.
    try {
      readDebugRecord(file, file.debugRecord());
    } catch (const rt::Error&) {
      file.authors.clear();
    }
    std::ranges::stable_sort(file.authors, {}, &Mark::offset);
  }
  const lang::Span authors = placeIn(file.authors, own.begin);
  return authors.file ? authors : own;
}

std::string Origins::nameOf(const std::string& identifier) const {
  return identifier.starts_with(kReserved) ? identifier.substr(identifier.find('_', kReserved.size()) + 1) : identifier;
}

}  // namespace taper::archive::torchscript
