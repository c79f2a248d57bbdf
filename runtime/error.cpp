#include "runtime/error.h"

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>

#include "runtime/collector.h"
#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"

namespace taper::rt {
namespace {

// clang-format off
constexpr auto kNames = std::to_array<std::string_view>({
    "AssertionError", "AttributeError", "BlockingIOError", "BrokenPipeError", "FileExistsError", "FileNotFoundError",
    "FloatingPointError", "IndexError", "IsADirectoryError", "KeyError", "KeyboardInterrupt", "LookupError",
    "MemoryError", "NameError", "NotADirectoryError", "NotImplementedError", "OSError", "OutOfMemoryError",
    "OverflowError",
    "PermissionError", "RecursionError", "RuntimeError", "StopIteration", "SystemError", "TypeError",
    "UnboundLocalError", "UnicodeDecodeError", "UnicodeEncodeError", "ValueError", "ZeroDivisionError"});
// clang-format on
static_assert(kNames.size() == static_cast<std::size_t>(ErrorKind::ZeroDivisionError) + 1);

thread_local Error pending;

// A message may quote a file's bytes, or part of a character.
Ref<Str> wellFormed(std::string_view message) {
  if (std::ranges::all_of(message, [](char byte) { return (byte & 0x80) == 0; })) return Str::make(message);
  try {
    return Str::make(Codec().decode(message, "surrogatepass"));
  } catch (const Error&) {
    return decodeLeniently(message);
  }
}

}  // namespace

std::string_view errorName(ErrorKind kind) { return kNames[static_cast<std::size_t>(kind)]; }

std::optional<ErrorKind> errorNamed(std::string_view name) {
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    if (kNames[index] == name) return static_cast<ErrorKind>(index);
  }
  return std::nullopt;
}

Error makeError(ErrorKind kind, std::string_view message) { return {kind, wellFormed(message), {}}; }

void raiseFormatted(ErrorKind kind, fmt::string_view format, fmt::format_args arguments) {
  throw makeError(kind, fmt::vformat(format, arguments));
}

void raiseWith(ErrorKind kind, std::initializer_list<Value> arguments,
               std::initializer_list<std::pair<std::string_view, Value>> fields) {
  Ref<Dict> byName = Dict::make();
  byName->set(Str::make("args"), Tuple::of(arguments));
  for (const auto& [name, value] : fields) byName->set(Str::make(name), value);
  throw Error{kind, {}, {}, std::move(byName)};
}

Value withFields(Value exception, const Error& error) {
  if (!error.fields.isBound()) return exception;
  const std::vector<std::string>& names = classOf(exception).slots;
  for (std::size_t slot = 0; slot < names.size(); ++slot) {
    const Value field = error.fields.as<Dict>().find(Str::make(names[slot]));
    if (field.isBound()) exception.as<Instance>().set(slot, field);
  }
  return exception;
}

bool setPending(Error error) noexcept {
  pending = std::move(error);
  return false;
}

Error takePending() noexcept { return std::exchange(pending, {}); }

bool setPendingFromCurrentException() noexcept {
  try {
    throw;
  } catch (Error& error) {
    return setPending(std::move(error));
  } catch (const std::bad_alloc&) {
    // What filled the memory may be cycles, so a collection is due at once.
    collectorState().limit = 0;
    noteAllocation(0);
    return setPending({ErrorKind::MemoryError, {}, {}});
  } catch (const std::length_error&) {
    return setPending({ErrorKind::MemoryError, {}, {}});
  } catch (const std::exception& error) {
    return setPending(makeError(ErrorKind::SystemError, error.what()));
  }
}

}  // namespace taper::rt
