// Where the prompt's lines come from: a terminal with editing and history, or anything else.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace taper::cli {

class Input {
 public:
  // Thrown when Ctrl-C abandons a line.
  struct Interrupted {};

  // The words that may replace the last one of the text before the cursor.
  using Completer = std::function<std::vector<std::string>(std::string_view line)>;

  static std::unique_ptr<Input> open(Completer complete);
  virtual ~Input() = default;

  // With its line end. Nothing at the end of the input. A PromptSignals must exist.
  virtual std::optional<std::string> readLine(const std::string& prompt) = 0;
  virtual bool isTerminal() const = 0;

  // Whether more has arrived already, as it has in the middle of a paste.
  bool hasMore() const;
};

}  // namespace taper::cli
