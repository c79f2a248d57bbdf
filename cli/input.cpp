#include "cli/input.h"

#include <histedit.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

#include "cli/history.h"
#include "cli/process.h"

namespace taper::cli {
namespace {

constexpr auto kInvalidCharacter = static_cast<std::size_t>(-1);

// How long the rest of a paste, or of a pipe's writer's output, may take to arrive.
constexpr int kPasteMilliseconds = 20;
constexpr int kPipeMilliseconds = 250;

// Reads byte by byte, so that what follows is still there for the program's own input().
class PlainInput final : public Input {
 public:
  std::optional<std::string> readLine(const std::string& /*prompt*/) override {
    std::string line;
    for (char byte = 0; byte != '\n'; line += byte) {
      while (const int signal = awaitInput()) {
        if (signal == SIGINT) throw Interrupted{};
      }
      if (read(STDIN_FILENO, &byte, 1) <= 0) return line.empty() ? std::nullopt : std::optional(line + "\n");
    }
    return line;
  }

  bool isTerminal() const override { return false; }
};

class Terminal final : public Input {
 public:
  explicit Terminal(Completer complete) : complete_(std::move(complete)) {
    el_set(editor(), EL_CLIENTDATA, this);
    el_set(editor(), EL_EDITOR, "emacs");
    el_set(editor(), EL_PROMPT, +[](EditLine* editor) { return of(editor).prompt_.data(); });
    el_set(editor(), EL_GETCFN, +[](EditLine* editor, wchar_t* key) { return of(editor).readKey(*key); });
    el_set(editor(), EL_HIST, history, history_.forEditor());
    // The narrow form leaks its strings.
    el_wset(
        editor(), EL_ADDFN, L"taper-complete", L"Complete a name, or indent",
        +[](EditLine* editor, int) { return of(editor).onTab(); });
    el_set(editor(), EL_BIND, "^I", "taper-complete", nullptr);
    el_set(editor(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor(), EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_set(editor(), EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
    el_source(editor(), nullptr);
  }

  std::optional<std::string> readLine(const std::string& prompt) override {
    prompt_ = prompt;
    isInterrupted_ = false;
    el_resize(editor());
    // libedit would show the prompt first, and keys that came in between would be echoed twice.
    el_set(editor(), EL_PREP_TERM, 1);
    int count = 0;
    const char* text = el_gets(editor(), &count);
    if (isInterrupted_) {
      el_reset(editor());
      throw Interrupted{};
    }
    if (!text) return std::nullopt;
    std::string line = text;
    if (line.ends_with('\n')) line.pop_back();
    if (line.find_first_not_of(" \t") != std::string::npos) history_.remember(line);
    return line + "\n";
  }

  bool isTerminal() const override { return true; }

 private:
  static Terminal& of(EditLine* editor) {
    Terminal* terminal = nullptr;
    el_get(editor, EL_CLIENTDATA, &terminal);
    return *terminal;
  }

  // libedit takes its encoding from the locale, and source text is UTF-8 whatever that is.
  static EditLine* openEditor() {
    std::setlocale(LC_CTYPE, "C.UTF-8");
    return el_init("taper", stdin, stdout, stderr);
  }

  EditLine* editor() const { return editor_.get(); }

  // As libedit wants it: 1 for a key, 0 at the end of the input and -1 to abandon the line.
  int readKey(wchar_t& key) {
    for (std::mbstate_t state{}; !isInterrupted_;) {
      if (const int signal = awaitInput()) {
        onSignal(signal);
        continue;
      }
      char byte = 0;
      if (read(STDIN_FILENO, &byte, 1) <= 0) return 0;
      const std::size_t length = std::mbrtowc(&key, &byte, 1, &state);
      if (length <= 1) return 1;
      if (length == kInvalidCharacter) state = {};
    }
    return -1;
  }

  void onSignal(int number) {
    if (number == SIGINT) isInterrupted_ = true;
    if (number == SIGWINCH) el_resize(editor());
    if (number != SIGCONT) return;
    // The shell has had the terminal since Ctrl-Z.
    el_set(editor(), EL_PREP_TERM, 0);
    el_set(editor(), EL_PREP_TERM, 1);
    el_set(editor(), EL_REFRESH);
  }

  unsigned char insert(const std::string& text) const {
    return el_insertstr(editor(), text.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
  }

  unsigned char onTab() const {
    const LineInfo& info = *el_line(editor());
    const std::string line(info.buffer, info.cursor);
    if (hasMore()) return insert("\t");
    if (line.find_first_not_of(" \t") == std::string::npos) return insert("    ");
    const std::vector<std::string> words = complete_(line);
    if (words.empty()) return CC_ERROR;
    const std::string& first = words.front();
    auto common = static_cast<std::size_t>(std::ranges::mismatch(first, words.back()).in1 - first.begin());
    while (common < first.size() && (first[common] & 0xC0) == 0x80) --common;
    std::size_t typed = common;
    while (!line.ends_with(first.substr(0, typed))) --typed;
    if (typed < common) return insert(first.substr(typed, common - typed));
    if (words.size() > 1) printColumns(words);
    return words.size() > 1 ? CC_REDISPLAY : CC_NORM;
  }

  static void printColumns(const std::vector<std::string>& words) {
    winsize size{};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    const std::size_t width = std::ranges::max(words, {}, &std::string::size).size() + 2;
    const std::size_t columns = std::max<std::size_t>((size.ws_col != 0 ? size.ws_col : 80) / width, 1);
    for (std::size_t index = 0; index < words.size(); ++index)
      std::printf("%s%-*s", index % columns == 0 ? "\n" : "", static_cast<int>(width), words[index].c_str());
    std::putchar('\n');
  }

  Completer complete_;
  std::string prompt_;
  bool isInterrupted_ = false;
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{openEditor(), el_end};
  PromptHistory history_;
};

}  // namespace

std::unique_ptr<Input> Input::open(Completer complete) {
  if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) return std::make_unique<Terminal>(std::move(complete));
  return std::make_unique<PlainInput>();
}

bool Input::hasMore() const {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  return poll(&input, 1, isTerminal() ? kPasteMilliseconds : kPipeMilliseconds) > 0;
}

}  // namespace taper::cli
