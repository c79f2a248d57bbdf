// Writing goes through stdio, so that output stays in order with the host program's and is flushed at exit.
// Reading has a buffer of its own, because lines are found in place.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "runtime/error.h"
#include "runtime/system_error.h"
#include "stdlib/native/io/stream.h"
#include "stdlib/process.h"

namespace taper::io {
namespace {

constexpr std::size_t kSmallestRead = 8 << 10;
constexpr std::size_t kLargestRead = 1 << 20;

void awaitStandardInput() {
  stdlib::requireAccess();
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, rt::kLongestWaitMilliseconds) <= 0;) rt::checkInterrupt();
}

class FileStream final : public Stream {
 public:
  FileStream(int descriptor, bool isWritable, bool isOwned) : descriptor_(descriptor), isOwned_(isOwned) {
    if (!isWritable) return;
    isStandard_ = !isOwned && (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO);
    if (isStandard_) {
      output_ = descriptor == STDOUT_FILENO ? stdout : stderr;
      return;
    }
    output_ = fdopen(isOwned ? descriptor : rt::checkSystem(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)), "w");
    if (!output_) rt::raiseSystemError();
  }

  // There is nobody to raise to.
  ~FileStream() override {
    if (isClosed() || letGo() == 0 || !output_) return;
    std::perror("error: cannot write a file that was left open");
    stdlib::Process::current().hasLostOutput = true;
  }

  std::string_view peek(std::size_t wanted) override {
    if (unread().size() < wanted) {
      flush();
      input_.erase(0, std::exchange(taken_, 0));
      while (input_.size() < wanted && fill()) {
      }
    }
    return unread();
  }

  void skip(std::size_t count) override {
    taken_ += count;
    isUsed_ |= count > 0;
  }

  void write(std::string_view bytes) override {
    const stdlib::Process& process = stdlib::Process::current();
    if (process.isDryRun) return;
    if (isStandard_ && process.print) return process.print(bytes, descriptor_ == STDERR_FILENO);
    if (!unread().empty()) seek(0, SEEK_CUR);
    isUsed_ |= !bytes.empty();
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), output_) != bytes.size()) rt::raiseSystemError();
  }

  std::int64_t seek(std::int64_t offset, int whence) override {
    flush();
    const std::int64_t position =
        rt::checkSystem(whence == SEEK_CUR ? lseek(descriptor_, static_cast<std::uint64_t>(tell()) + offset, SEEK_SET)
                                           : lseek(descriptor_, offset, whence));
    taken_ = input_.size();
    isUsed_ = position > 0;
    return position;
  }

  std::int64_t tell() override {
    flush();
    return rt::checkSystem(lseek(descriptor_, 0, SEEK_CUR)) - std::ssize(unread());
  }

  void truncate(std::int64_t size) override {
    seek(0, SEEK_CUR);
    rt::checkSystem(ftruncate(descriptor_, size));
  }

  // Does not ask the system, since a pipe has no position.
  bool isAtStart() override { return !isUsed_; }

  void flush() override {
    if (output_) rt::checkSystem(std::fflush(output_));
  }

  int descriptor() const override { return descriptor_; }

 private:
  std::string_view unread() const { return std::string_view(input_).substr(taken_); }

  // False at the end of the file.
  bool fill() {
    if (descriptor_ == STDIN_FILENO) awaitStandardInput();
    const std::size_t size = input_.size();
    const bool isShared = stdlib::Process::current().sharesStandardInput && descriptor_ == STDIN_FILENO;
    input_.resize(size + (isShared ? 1 : std::clamp(size, kSmallestRead, kLargestRead)));
    const ssize_t count = ::read(descriptor_, &input_[size], input_.size() - size);
    input_.resize(size + std::max<ssize_t>(count, 0));
    if (count >= 0 || errno != EINTR) return rt::checkSystem(count) > 0;
    rt::checkInterrupt();
    return true;
  }

  int letGo() {
    if (isStandard_) return 0;
    if (output_) return std::fclose(output_);
    return isOwned_ ? ::close(descriptor_) : 0;
  }

  void release() override { rt::checkSystem(isStandard_ ? std::fflush(output_) : letGo()); }

  int descriptor_;
  bool isOwned_;
  bool isStandard_ = false;
  bool isUsed_ = false;
  std::FILE* output_ = nullptr;
  std::string input_;
  std::size_t taken_ = 0;
};

}  // namespace

rt::Ref<Stream> streamOnDescriptor(int descriptor, bool isWritable, bool isOwned) {
  return rt::Ref<Stream>::adopt(new FileStream(descriptor, isWritable, isOwned));
}

}  // namespace taper::io
