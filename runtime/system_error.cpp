#include "runtime/system_error.h"

#include <cerrno>
#include <cstring>

#include "runtime/dict.h"
#include "runtime/heap.h"
#include "runtime/str.h"

namespace taper::rt {
namespace {

ErrorKind kindOf(int code) {
  switch (code) {
    case EAGAIN: return ErrorKind::BlockingIOError;
    case EPIPE: return ErrorKind::BrokenPipeError;
    case EEXIST: return ErrorKind::FileExistsError;
    case ENOENT: return ErrorKind::FileNotFoundError;
    case EISDIR: return ErrorKind::IsADirectoryError;
    case ENOTDIR: return ErrorKind::NotADirectoryError;
    case EACCES:
    case EPERM: return ErrorKind::PermissionError;
    default: return ErrorKind::OSError;
  }
}

}  // namespace

void checkInterrupt() {
  if (takeInterrupt()) throw Error{ErrorKind::KeyboardInterrupt, {}, {}};
}

void raiseSystemError(const Value& filename, const Value& filename2) {
  const int code = errno;
  if (code == EINTR) checkInterrupt();
  const Value number = Value::ofInt(code);
  const Value text = decodeLeniently(std::strerror(code));
  raiseWith(kindOf(code), {number, text},
            {{"errno", number}, {"strerror", text}, {"filename", filename}, {"filename2", filename2}});
}

std::string reasonFor(const Error& error) {
  const Value reason = error.fields.isBound() ? error.fields.as<Dict>().find(Str::make("strerror")) : error.argument;
  return std::string(reason.is(Tag::Str) ? textOf(reason) : errorName(error.kind));
}

}  // namespace taper::rt
