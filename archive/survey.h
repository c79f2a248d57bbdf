// Lists the modules and tensors in a value. What is shared is listed under the first of its names.
#pragma once

#include <set>

#include "lang/ast.h"
#include "runtime/objects.h"
#include "runtime/tensor/tensor.h"

namespace taper::archive {

class Survey {
 public:
  // Stands for an object of a saved class.
  struct Record : rt::Extension {
    std::string type;
    bool isModule = false;
    std::vector<std::string> methods;
    rt::Value state;
  };

  Survey() = default;
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey();

  rt::Value makeRecord(std::string type, bool isModule, std::vector<std::string> methods);

  void add(const std::string& path, const rt::Value& value, std::size_t depth = 1);

  std::string modules() const;
  std::string weights() const;

 private:
  void addTensor(const std::string& path, const rt::Tensor& tensor);

  std::vector<rt::Value> records_;
  std::set<const void*> seen_;
  std::string modules_;
  std::vector<std::pair<std::string, std::string>> tensors_;
  std::int64_t bytes_ = 0;
};

std::string signatureOf(const lang::FunctionDef& function, bool isMethod);

// A title, and the lines under it.
std::string section(std::string_view title, const std::string& lines);

template <typename Names>
std::string linesOf(const Names& names) {
  std::string lines;
  for (const std::string& name : names) lines += "  " + name + "\n";
  return lines;
}

}  // namespace taper::archive
