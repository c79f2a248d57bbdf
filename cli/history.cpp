#include "cli/history.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace taper::cli {
namespace {

namespace fs = std::filesystem;

using Lines = std::unique_ptr<History, void (*)(History*)>;

constexpr int kMostLines = 2000;

fs::path chosenPath() {
  if (const char* chosen = std::getenv("TAPER_HISTORY")) return chosen;
  if (const char* state = std::getenv("XDG_STATE_HOME"); state && *state) return fs::path(state) / "taper/history";
  const char* home = std::getenv("HOME");
  return home && *home ? fs::path(home) / ".local/state/taper/history" : "";
}

template <typename Argument>
bool ask(const Lines& lines, int request, Argument argument) {
  HistEvent event{};
  return history(lines.get(), &event, request, argument) >= 0;
}

Lines load(const fs::path& path) {
  Lines lines(history_init(), history_end);
  if (!lines) throw std::bad_alloc();
  ask(lines, H_SETSIZE, kMostLines);
  ask(lines, H_SETUNIQUE, 1);
  if (!path.empty()) ask(lines, H_LOAD, path.c_str());
  return lines;
}

// libedit does not check its own writes.
bool writeAll(const Lines& lines, const std::string& path) {
  std::FILE* const file = std::fopen(path.c_str(), "we");
  if (!file) return false;
  const bool isWritten = ask(lines, H_SAVE_FP, file) && std::ferror(file) == 0;
  return std::fclose(file) == 0 && isWritten;
}

// By a rename, so that a full disk cannot cut the file short.
void save(const Lines& lines, const fs::path& name) {
  std::error_code ignored;
  const fs::path path = fs::weakly_canonical(name, ignored);
  if (path.empty() || (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored))) return;
  fs::create_directories(path.parent_path(), ignored);
  const std::string draft = path.string() + "." + std::to_string(getpid());
  if (writeAll(lines, draft)) fs::rename(draft, path, ignored);
  fs::remove(draft, ignored);
}

}  // namespace

PromptHistory::PromptHistory() : path_(chosenPath()), lines_(load(path_)) {}

// The file is read again each time, because another prompt may be adding to it too.
void PromptHistory::remember(const std::string& line) {
  ask(lines_, H_ENTER, line.c_str());
  if (path_.empty()) return;
  const Lines saved = load(path_);
  ask(saved, H_ENTER, line.c_str());
  save(saved, path_);
}

}  // namespace taper::cli
