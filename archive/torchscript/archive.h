// A file that `torch.jit.save` wrote. docs/torchscript.md says how it is run, and what is refused.
#pragma once

#include "archive/checkpoint.h"
#include "archive/torchscript/output.h"

namespace taper::archive::torchscript {

inline constexpr int kNewestVersion = 10;

// Unlike a checkpoint, it has constants.
inline bool isArchive(const zip::Reader& zip) { return zip.has("constants.pkl"); }

std::map<std::string, std::string> extraFilesIn(const std::string& path, const Content& content);

// Each failure is a RuntimeError that names the record.
class Archive {
 public:
  struct Translation {
    std::unique_ptr<lang::SourceFile> module;
    std::set<std::string> unsupported;  // Operators, as "aten::name".
  };

  Archive(const std::string& path, const Content& content);

  int version() const { return version_; }
  const Code& code() const { return code_; }

  // In this order, since the code refers to the constants and the data to the code.
  std::vector<rt::Value> readConstants(pickle::Objects& objects);
  Translation translate(const Library& library, const std::vector<rt::Value>& constants);
  rt::Value readData(pickle::Objects& objects);

  std::string extraFile(std::string_view name);  // Empty if there is none.

 private:
  zip::Reader zip_;
  int version_;
  Code code_;
};

}  // namespace taper::archive::torchscript
