// The lines that were typed at the prompt, and the file that keeps them between runs.
#pragma once

#include <histedit.h>

#include <filesystem>
#include <memory>
#include <string>

namespace taper::cli {

class PromptHistory {
 public:
  PromptHistory();

  History* forEditor() const { return lines_.get(); }

  // A file that cannot be written is left as it was.
  void remember(const std::string& line);

 private:
  std::filesystem::path path_;  // Empty if there is nowhere to keep them.
  std::unique_ptr<History, void (*)(History*)> lines_;
};

}  // namespace taper::cli
