#include "interpreter/traceback.h"

#include <algorithm>

#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"

namespace taper::interpreter {
namespace {

constexpr std::size_t kMostRepeatsShown = 3;
constexpr std::size_t kLongestChain = 100;

// It never changes, so a script can put an earlier one back.
struct Traceback : rt::Extension {
  Traceback(Place at, rt::Value rest) : place(at), inner(std::move(rest)) {}

  static const Traceback* in(const rt::Value& value) {
    return value.is(rt::Tag::Native) ? dynamic_cast<const Traceback*>(&value.as<rt::Extension>()) : nullptr;
  }

  Place place;
  rt::Value inner;
};

rt::Value& slot(const rt::Value& exception, rt::ExceptionSlot index) {
  return exception.as<rt::Instance>().slots()[index];
}

std::string describeFrames(const std::vector<Place>& entries) {
  if (entries.empty()) return {};
  std::string out = "Traceback (most recent call last):\n";
  for (auto entry = entries.begin(); entry != entries.end();) {
    const auto next =
        std::find_if(entry, entries.end(), [&](const auto& other) { return !(other.span == entry->span); });
    const auto repeats = static_cast<std::size_t>(next - entry);
    const lang::Address address = entry->address();
    const std::string_view line = entry->text();
    for (std::size_t count = 0; count < std::min(repeats, kMostRepeatsShown); ++count) {
      out += fmt::format("  File \"{}\", line {}, in {}\n", address.path, address.line, entry->function->displayName);
      if (!line.empty()) out += fmt::format("    {}\n", line);
    }
    if (repeats > kMostRepeatsShown)
      out += fmt::format("  [Previous line repeated {} more times]\n", repeats - kMostRepeatsShown);
    entry = next;
  }
  return out;
}

std::string describeOne(const rt::Value& exception) {
  std::string out = describeFrames(placesOf(exception));
  const rt::Class& type = rt::classOf(exception);
  if (type.module != "builtins" && type.module != "__main__") out += type.module + ".";
  std::string message = "<exception str() failed>";
  if (!rt::guarded([&] { message = rt::str(exception); })) rt::takePending();
  out += type.qualifiedName + (message.empty() ? "" : ": ") + message + "\n";
  const rt::Value& notes = slot(exception, rt::kNotesSlot);
  for (const rt::Value& note : notes.is(rt::Tag::List) ? rt::itemsOf(notes) : std::vector<rt::Value>()) {
    if (note.is(rt::Tag::Str)) out += rt::str(note) + "\n";
  }
  return out;
}

// A script can store anything in `__cause__` and `__context__`.
bool isException(const rt::Value& value) {
  const std::vector<std::string>& slots = rt::classOf(value).slots;
  return value.is(rt::Tag::Instance) && slots.size() > rt::kNotesSlot && slots[rt::kCauseSlot] == "__cause__";
}

}  // namespace

lang::Address Place::address() const { return span.file->address(span.file->position(span.begin).line); }

std::string_view Place::text() const {
  const std::string_view line = span.file->line(span.file->position(span.begin).line);
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

void addToTraceback(const rt::Value& exception, const ir::Function& function, lang::Span span) {
  if (function.isLibrary || !span.file) return;
  rt::Value& traceback = slot(exception, rt::kTracebackSlot);
  traceback = rt::Ref<Traceback>::adopt(new Traceback({&function, span}, traceback));
}

std::vector<Place> placesOf(const rt::Value& exception) {
  std::vector<Place> places;
  for (const Traceback* frame = Traceback::in(slot(exception, rt::kTracebackSlot)); frame;
       frame = Traceback::in(frame->inner)) {
    if (const lang::Span span = frame->place.span.original(); span.file)
      places.push_back({frame->place.function, span});
  }
  return places;
}

bool hasTraceback(const rt::Value& exception) { return slot(exception, rt::kTracebackSlot).is(rt::Tag::Native); }

void setContext(const rt::Value& exception, const rt::Value& handled) {
  if (isException(handled) && !handled.isSame(exception)) exception.as<rt::Instance>().set(rt::kContextSlot, handled);
}

std::string describeUncaught(const rt::Value& exception) {
  std::string out = describeOne(exception);
  for (std::vector chain{exception}; chain.size() < kLongestChain;) {
    const bool isCaused = isException(slot(chain.back(), rt::kCauseSlot));
    const rt::Value earlier = slot(chain.back(), isCaused ? rt::kCauseSlot : rt::kContextSlot);
    const bool isRepeated = std::ranges::any_of(chain, [&](const rt::Value& each) { return each.isSame(earlier); });
    if (!isException(earlier) || isRepeated || (!isCaused && slot(chain.back(), rt::kSuppressContextSlot).asBool()))
      break;
    out.insert(0, describeOne(earlier) +
                      (isCaused ? "\nThe above exception was the direct cause of the following exception:\n\n"
                                : "\nDuring handling of the above exception, another exception occurred:\n\n"));
    chain.push_back(earlier);
  }
  return out;
}

}  // namespace taper::interpreter
