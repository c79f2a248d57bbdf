// A program that is given one input at a time, as at a prompt.
#pragma once

#include <functional>

#include "taper/taper.h"

namespace taper {

// An input that fails leaves the session as it was when the failure came, and later ones may still run.
class TAPER_API Session {
 public:
  enum class Progress : std::uint8_t {
    Complete,
    InsideLine,   // A bracket or a long string is open, or the last line ends in a backslash.
    InsideBlock,  // It could run as it is, or go on.
  };

  static Progress progressOf(std::string_view text);

  // Whether a line starts a new statement at the left margin, and so ends the block in `text`.
  static bool endsBlock(std::string_view text, std::string_view line);

  virtual ~Session() = default;

  // Runs statements, and prints the value of each that is an expression.
  virtual Outcome evaluate(std::string_view text) = 0;
  virtual Outcome time(std::string_view text) = 0;  // The same, with the time that it took as its output.
  virtual Outcome load(const Source& source) = 0;

  // These run nothing.
  virtual Outcome typeOf(std::string_view expression) = 0;
  virtual Outcome irOf(std::string_view expression) = 0;  // Of a function, or of the functions that it calls.

  // The names that may stand for the last word of `line`, in order.
  virtual std::vector<std::string> completions(std::string_view line) = 0;

  virtual bool hasExited() const = 0;  // An input has raised SystemExit. In a file, that ends only the file.
};

// Calls `converse` on a thread of its own, and exits with its result. The source only says where modules are found
// and what sys.argv[0] is; it does not run unless it is loaded.
TAPER_API Outcome interact(const Source& source, const RunOptions& options,
                           const std::function<int(Session&)>& converse);

}  // namespace taper
