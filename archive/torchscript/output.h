// The TaperScript that is being generated for an archive, and the names that it may use.
#pragma once

#include <set>

#include "archive/torchscript/origins.h"

namespace taper::archive::torchscript {

// Whether a module of the library has a function of this name.
using Library = std::function<bool(std::string_view module, std::string_view name)>;

class Output {
 public:
  Output(zip::Reader& zip, const Code& source, const Library& library, int version, std::vector<rt::Value> values);

  template <typename... Pieces>
  void write(const Pieces&... pieces) {
    ((text_ += pieces), ...);
  }

  void newLine();

  // What is written next stands for this place.
  void mark(lang::Span place) { origins_->mark(text_.size(), place); }

  // Writes the lines of `body` one level in.
  void indent(const std::function<void()>& body);

  // Each item is followed by a comma.
  template <typename Items, typename Write>
  void each(const Items& items, const Write& writeItem) {
    for (const auto& item : items) writeItem(item), write(", ");
  }

  // Writes a value that describes the type; see stdlib/modules/torch/jit/_types.ts.
  void type(const lang::Expr* annotation);

  // The generated code's name for a function of torch.jit._runtime.
  std::string helper(std::string_view name);

  // Its name for an operator such as "aten::add", or nothing if Taper lacks that.
  std::string operatorNamed(const std::string& name);

  std::unique_ptr<lang::SourceFile> finish() &&;

  const Code& code;
  const std::vector<rt::Value> constants;
  std::set<std::string> unsupported;

 private:
  std::string import(std::string_view module, std::string_view name);

  const Library& library_;
  int version_;
  std::unique_ptr<Origins> origins_;
  std::string text_;
  std::string imports_;
  std::map<std::string, std::string, std::less<>> imported_;
  std::map<std::string, std::string> operators_;
  int depth_ = 0;
};

std::string generatedName(const Definition& definition);

// An attribute is kept under a name that nothing but an archive's class can have. Only `training` is a layer's own.
std::string quotedSlot(std::string_view attribute);

}  // namespace taper::archive::torchscript
