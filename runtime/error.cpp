#include "runtime/error.h"

#include <array>
#include <new>
#include <stdexcept>

#include "runtime/str.h"

namespace taper::rt {
namespace {

// clang-format off
constexpr auto kNames = std::to_array<std::string_view>({
    "AssertionError", "AttributeError", "FileNotFoundError", "IndexError", "KeyError", "KeyboardInterrupt",
    "MemoryError", "NameError", "NotImplementedError", "OSError", "OverflowError", "RecursionError", "RuntimeError",
    "StopIteration", "SystemError", "TypeError", "UnboundLocalError", "ValueError", "ZeroDivisionError"});
// clang-format on
static_assert(kNames.size() == static_cast<std::size_t>(ErrorKind::ZeroDivisionError) + 1);

thread_local Error pending;

}  // namespace

std::string_view errorName(ErrorKind kind) { return kNames[static_cast<std::size_t>(kind)]; }

std::optional<ErrorKind> errorNamed(std::string_view name) {
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    if (kNames[index] == name) return static_cast<ErrorKind>(index);
  }
  return std::nullopt;
}

Error makeError(ErrorKind kind, std::string_view message) { return {kind, Str::make(message), {}}; }

void raiseFormatted(ErrorKind kind, fmt::string_view format, fmt::format_args arguments) {
  throw makeError(kind, fmt::vformat(format, arguments));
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
    return setPending({ErrorKind::MemoryError, {}, {}});
  } catch (const std::length_error&) {
    return setPending({ErrorKind::MemoryError, {}, {}});
  } catch (const std::exception& error) {
    return setPending(makeError(ErrorKind::SystemError, error.what()));
  }
}

}  // namespace taper::rt
