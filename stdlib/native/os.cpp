// Files, folders and the environment.
#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <filesystem>
#include <memory>

#include "ir/bind.h"
#include "runtime/bytes.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/system_error.h"
#include "runtime/text/codecs.h"
#include "stdlib/native/bindings.h"
#include "stdlib/process.h"

namespace taper::stdlib {
namespace {

using ir::Int;
using rt::checkSystem;
using rt::decodeSystemText;
using rt::Value;
using Text = std::string_view;

constexpr Int kNanoseconds = 1'000'000'000;
constexpr Int kMostEntropyAtOnce = 256;

// A str as a C string, for the length of one call.
class SystemText {
 public:
  explicit SystemText(const Value& text) : bytes_(rt::encodeSystemText(rt::textOf(text))) { requireAccess(); }
  operator const char*() const { return bytes_.c_str(); }

 private:
  std::string bytes_;
};

// The path of something that a call will make, change or remove.
struct ChangedPath : SystemText {
  explicit ChangedPath(const Value& text) : SystemText(text) { requireChange(); }
};

// Removes a temporary file or folder when it is dropped, unless it has already done so.
class Removal : public rt::Extension {
 public:
  explicit Removal(const Value& path) : path_(ChangedPath(path)) {}
  ~Removal() override { run(); }

  // Zero, or why it failed.
  int run() {
    std::error_code problem;
    if (!path_.empty()) std::filesystem::remove_all(std::exchange(path_, {}), problem);
    return problem.value();
  }

 private:
  std::string path_;
};

int flagsOf(Text mode) {
  const auto has = [&](char letter) { return mode.find(letter) != Text::npos; };
  const int access = has('+') ? O_RDWR : has('r') ? O_RDONLY : O_WRONLY;
  return O_CLOEXEC | access | (has('r') ? 0 : O_CREAT | (has('w') ? O_TRUNC : has('x') ? O_EXCL : O_APPEND));
}

int openFile(const Value& path, Text mode, mode_t permissions) {
  if ((flagsOf(mode) & O_ACCMODE) != O_RDONLY) requireChange();
  const int descriptor = checkSystem(open(SystemText(path), flagsOf(mode), permissions), path);
  if (struct stat status{}; fstat(descriptor, &status) != 0 || !S_ISDIR(status.st_mode)) return descriptor;
  close(descriptor);
  errno = EISDIR;
  rt::raiseSystemError(path);
}

rt::Ref<rt::Tuple> statusOf(const Value& path, bool followsLinks) {
  struct stat status{};
  checkSystem(fstatat(AT_FDCWD, SystemText(path), &status, followsLinks ? 0 : AT_SYMLINK_NOFOLLOW), path);
  const auto nanoseconds = [](timespec time) {
    return static_cast<std::uint64_t>(time.tv_sec) * kNanoseconds + time.tv_nsec;
  };
  const auto ints = [](auto... fields) { return std::array{static_cast<Int>(fields)...}; };
  return rt::Tuple::ofInts(ints(status.st_mode, status.st_ino, status.st_dev, status.st_nlink, status.st_uid,
                                status.st_gid, status.st_size, nanoseconds(status.st_atim), nanoseconds(status.st_mtim),
                                nanoseconds(status.st_ctim)));
}

// The file type bits, or zero where there is no such file.
Int kindOf(Text path, bool followsLinks) {
  struct stat status{};
  requireAccess();
  if (path.find('\0') != Text::npos) return 0;
  const int failed =
      fstatat(AT_FDCWD, rt::encodeSystemText(path).c_str(), &status, followsLinks ? 0 : AT_SYMLINK_NOFOLLOW);
  return failed != 0 ? 0 : status.st_mode & S_IFMT;
}

rt::Ref<rt::List> listFolder(const Value& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(SystemText(path)), closedir);
  if (!folder) rt::raiseSystemError(path);
  rt::Ref<rt::List> names = rt::List::make();
  while (const dirent* entry = readdir(folder.get())) {
    if (const Text name = entry->d_name; name != "." && name != "..") names->append(decodeSystemText(name));
  }
  return names;
}

void addFileOps(ir::Registry& ops) {
  define(ops, "os.open(path: str, mode: str, permissions: int) -> int", kMayFail,
         [](const Value& path, Text mode, mode_t permissions) { return openFile(path, mode, permissions); });
  define(ops, "os.close(descriptor: int) -> None", kMayFail,
         [](int descriptor) { requireAccess(), checkSystem(close(descriptor)); });
  define(ops, "os.sync(descriptor: int) -> None", kMayFail, [](int descriptor) { checkSystem(fsync(descriptor)); });
  define(ops, "os.is_terminal(descriptor: int) -> bool", ir::kWorld,
         [](int descriptor) { return isatty(descriptor) != 0; });
  define(ops, "os.status(path: str, follow: bool) -> tuple[int, ...]", kMayFail,
         [](const Value& path, bool followsLinks) { return statusOf(path, followsLinks); });
  define(ops, "os.kind(path: str, follow: bool) -> int", kMayFail,
         [](Text path, bool followsLinks) { return kindOf(path, followsLinks); });
  define(ops, "os.access(path: str, mode: int) -> bool", kMayFail,
         [](const Value& path, int mode) { return access(SystemText(path), mode) == 0; });
  define(ops, "os.set_permissions(path: str, mode: int) -> None", kMayFail,
         [](const Value& path, mode_t mode) { checkSystem(chmod(ChangedPath(path), mode), path); });
  define(ops, "os.touch(path: str) -> None", kMayFail,
         [](const Value& path) { checkSystem(utimensat(AT_FDCWD, ChangedPath(path), nullptr, 0), path); });
  define(ops, "os.remove(path: str) -> None", kMayFail,
         [](const Value& path) { checkSystem(unlink(ChangedPath(path)), path); });
  define(ops, "os.rename(source: str, target: str) -> None", kMayFail, [](const Value& source, const Value& target) {
    checkSystem(rename(SystemText(source), ChangedPath(target)), source, target);
  });
  define(ops, "os.make_link(source: str, target: str) -> None", kMayFail, [](const Value& source, const Value& target) {
    checkSystem(symlink(SystemText(source), ChangedPath(target)), source, target);
  });
  define(ops, "os.read_link(path: str) -> str", kMayFail, [](const Value& path) {
    std::string target(PATH_MAX, '\0');
    target.resize(checkSystem(readlink(SystemText(path), target.data(), target.size()), path));
    return decodeSystemText(target);
  });
  define(ops, "os.removal(path: str) -> native", kMayFail | ir::kAllocates,
         [](const Value& path) { return rt::Ref<Removal>::adopt(new Removal(path)); });
  define(ops, "os.run_removal(removal: native) -> None", kMayFail, [](Removal& removal) {
    errno = removal.run();
    if (errno != 0) rt::raiseSystemError();
  });
}

void addFolderOps(ir::Registry& ops) {
  define(ops, "os.list_folder(path: str) -> list[str]", kMayFail | ir::kAllocates,
         [](const Value& path) { return listFolder(path); });
  define(ops, "os.make_folder(path: str, mode: int) -> None", kMayFail,
         [](const Value& path, mode_t mode) { checkSystem(mkdir(ChangedPath(path), mode), path); });
  define(ops, "os.remove_folder(path: str) -> None", kMayFail,
         [](const Value& path) { checkSystem(rmdir(ChangedPath(path)), path); });
  define(ops, "os.change_folder(path: str) -> None", kMayFail,
         [](const Value& path) { checkSystem(chdir(SystemText(path)), path); });
  define(ops, "os.current_folder() -> str", kMayFail, [] {
    requireAccess();
    const std::unique_ptr<char, void (*)(void*)> path(getcwd(nullptr, 0), std::free);
    if (!path) rt::raiseSystemError();
    return decodeSystemText(path.get());
  });
  // The empty name is the current user's.
  define(ops, "os.home_folder(user: str) -> str | None", kMayFail, [](const Value& user) {
    requireAccess();
    const passwd* entry = rt::textOf(user).empty() ? getpwuid(getuid()) : getpwnam(SystemText(user));
    return entry ? decodeSystemText(entry->pw_dir) : Value::none();
  });
}

void addSystemOps(ir::Registry& ops) {
  define(ops, "os.variable(name: str) -> str | None", kMayFail, [](const Value& name) {
    const char* value = std::getenv(SystemText(name));
    return value ? decodeSystemText(value) : Value::none();
  });
  define(ops, "os.set_variable(name: str, value: str) -> None", kMayFail, [](const Value& name, const Value& value) {
    if (rt::textOf(name).find('=') != Text::npos)
      rt::raise(rt::ErrorKind::ValueError, "illegal environment variable name");
    checkSystem(setenv(SystemText(name), SystemText(value), 1));
  });
  define(ops, "os.remove_variable(name: str) -> None", kMayFail,
         [](const Value& name) { checkSystem(unsetenv(SystemText(name))); });
  define(ops, "os.variable_names() -> list[str]", kMayFail | ir::kAllocates, [] {
    requireAccess();
    rt::Ref<rt::List> names = rt::List::make();
    for (char** entry = environ; entry && *entry; ++entry) {
      if (const char* equals = std::strchr(*entry, '=')) names->append(decodeSystemText({*entry, equals}));
    }
    return names;
  });
  define(ops, "os.process_id() -> int", ir::kWorld, [] { return getpid(); });
  define(ops, "os.processor_count() -> int", ir::kWorld, [] { return sysconf(_SC_NPROCESSORS_ONLN); });
  define(ops, "os.describe_error(code: int) -> str", ir::kWorld,
         [](int code) { return decodeSystemText(std::strerror(code)); });
  define(ops, "os.random_bytes(count: int) -> bytes", kMayFail, [](Int count) {
    if (count < 0) rt::raise(rt::ErrorKind::ValueError, "negative argument not allowed");
    std::string bytes(count, '\0');
    for (Int at = 0; at < count; at += kMostEntropyAtOnce)
      checkSystem(getentropy(&bytes[at], std::min(count - at, kMostEntropyAtOnce)));
    return rt::Bytes::make(std::move(bytes));
  });
}

}  // namespace

void addOsBindings(ir::Registry& ops) {
  addFileOps(ops);
  addFolderOps(ops);
  addSystemOps(ops);
}

}  // namespace taper::stdlib
