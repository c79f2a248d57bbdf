#include "interpreter/traceback.h"

#include "runtime/error.h"
#include "runtime/repr.h"

namespace taper::interpreter {
namespace {

constexpr std::size_t kMostRepeatsShown = 3;
constexpr int kLongestCauseChain = 100;

struct Traceback : rt::Extension {
  struct Entry {
    const ir::Function* function;
    lang::Span span;
  };

  std::vector<Entry> entries;  // Innermost first.
};

rt::Value& slot(const rt::Value& exception, rt::ExceptionSlot index) {
  return exception.as<rt::Instance>().slots()[index];
}

std::string describeFrames(const std::vector<Traceback::Entry>& entries) {
  std::string out = "Traceback (most recent call last):\n";
  for (auto entry = entries.rbegin(); entry != entries.rend();) {
    const auto next =
        std::find_if(entry, entries.rend(), [&](const auto& other) { return !(other.span == entry->span); });
    const auto repeats = static_cast<std::size_t>(next - entry);
    const lang::SourceFile& file = *entry->span.file;
    const std::uint32_t number = file.position(entry->span.begin).line;
    std::string_view line = file.line(number);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    for (std::size_t count = 0; count < std::min(repeats, kMostRepeatsShown); ++count) {
      out += fmt::format("  File \"{}\", line {}, in {}\n    {}\n", file.path(), number, entry->function->displayName,
                         line);
    }
    if (repeats > kMostRepeatsShown)
      out += fmt::format("  [Previous line repeated {} more times]\n", repeats - kMostRepeatsShown);
    entry = next;
  }
  return out;
}

std::string describeOne(const rt::Value& exception) {
  const rt::Value& traceback = slot(exception, rt::kTracebackSlot);
  std::string out = traceback.is(rt::Tag::Native) ? describeFrames(traceback.as<Traceback>().entries) : "";
  const rt::Class& type = rt::classOf(exception);
  if (type.module != "builtins" && type.module != "__main__") out += type.module + ".";
  std::string message = "<exception str() failed>";
  if (!rt::guarded([&] { message = rt::str(exception); })) rt::takePending();
  return out + type.name + (message.empty() ? "" : ": ") + message + "\n";
}

}  // namespace

void addToTraceback(const rt::Value& exception, const ir::Function& function, lang::Span span) {
  if (function.isLibrary || !span.file) return;
  rt::Value& traceback = slot(exception, rt::kTracebackSlot);
  if (!traceback.is(rt::Tag::Native)) traceback = rt::Ref<Traceback>::adopt(new Traceback);
  traceback.as<Traceback>().entries.push_back({&function, span});
}

std::string describeUncaught(const rt::Value& exception) {
  std::string out = describeOne(exception);
  rt::Value cause = slot(exception, rt::kCauseSlot);
  for (int count = 0; count < kLongestCauseChain && cause.is(rt::Tag::Instance) && !cause.isSame(exception); ++count) {
    out.insert(0, describeOne(cause) + "\nThe above exception was the direct cause of the following exception:\n\n");
    cause = slot(cause, rt::kCauseSlot);
  }
  return out;
}

}  // namespace taper::interpreter
