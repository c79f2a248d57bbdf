// A model to call: a module, a function or any other object, in a program instance of its own.
//
// Copies of a Model, and the Models that its calls return, are in the same instance. Calls on an instance may come from
// any threads, and take turns. For calls that run side by side, give each thread a clone. Every failure is a
// taper::Error, and leaves the instance usable.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <map>
#include <stop_token>

#include "taper/source.h"
#include "taper/value.h"

namespace taper {

struct ModelOptions {
  Jit jit = Jit::Auto;
  int threads = 0;                      // That one call may use. 0 is one for each core.
  std::size_t memoryLimit = 0;          // In bytes, beside the weights that are loaded. 0 is none.
  std::chrono::nanoseconds timeout{0};  // For each call, and for loading. 0 is none.
  std::string device{};                 // "cpu" or "cuda" for all the tensors that are loaded. Empty leaves each.
  bool allowsFiles = false;             // A loaded model's code may use files and the environment.
  bool archivesOnly = false;            // Refuse a bundle, which is a program.
  bool checks = false;                  // Report the mistakes in a bundle's code as it loads.

  // Gets what the script prints, in place of standard output and standard error.
  std::function<void(std::string_view text, bool isError)> print{};
};

struct Limits {
  std::optional<std::chrono::steady_clock::time_point> deadline{};
  std::stop_token stop{};
};

using ExtraFiles = std::map<std::string, std::string>;

class TAPER_API Model {
 public:
  // Runs the top level, as an import would. The model is the module, and its methods are the functions.
  static Model compile(std::string_view text, const ModelOptions& options = {});
  static Model compileFile(const Source& source, const ModelOptions& options = {});

  // A bundle or a TorchScript archive. A file's weights are mapped, and bytes are copied.
  static Model load(const std::string& path, const ModelOptions& options = {});
  static Model loadBytes(std::string_view bytes, const ModelOptions& options = {});

  // Calls the model itself. For a module of source, that is its function `forward`.
  template <typename... Arguments>
  Value operator()(Arguments&&... arguments) const {
    return call("", std::forward<Arguments>(arguments)...);
  }

  template <typename... Arguments>
  Value call(std::string_view method, Arguments&&... arguments) const {
    return invoke(method, std::array<Value, sizeof...(Arguments)>{Value(std::forward<Arguments>(arguments))...});
  }

  Value invoke(std::string_view method, std::span<const Value> arguments, const Fields& keywords = {}) const;

  bool has(std::string_view attribute) const;
  Value get(std::string_view attribute) const;
  void set(std::string_view attribute, const Value& value) const;
  std::vector<std::string> methods() const;  // The public ones that the model's own code defines.
  std::string toString() const;

  // A module of the library in this instance, as for `model.library("torch").call("manual_seed", 0)`.
  Model library(std::string_view module) const;

  // The same model, whose calls throw "TimeoutError" or "CancelledError" when these say so.
  Model with(Limits limits) const;

  // Ends the call in progress, if there is one, with "CancelledError".
  void cancel() const;

  // Raises KeyboardInterrupt in the call in progress. Safe in a signal handler.
  void interrupt() const;

  // These change the options of the instance.
  void setThreads(int count) const;
  void setMemoryLimit(std::size_t bytes) const;
  void setTimeout(std::chrono::nanoseconds timeout) const;

  // A new instance, with a copy of the present state. It shares kernels, and each tensor until that is written to.
  Model clone() const;

  // The present state, as a bundle. A file is replaced only once the new one is complete.
  void save(const std::string& path, const ExtraFiles& extraFiles = {}) const;
  std::string saveBytes(const ExtraFiles& extraFiles = {}) const;
  const ExtraFiles& extraFiles() const;  // Of the file that was loaded.

  struct Handle;
  explicit Model(std::shared_ptr<const Handle> handle) : handle_(std::move(handle)) {}
  const Handle& handle() const { return *handle_; }

 private:
  std::shared_ptr<const Handle> handle_;
  Limits limits_;
};

template <>
struct Converter<Model> {
  static Value to(Model model) {
    return detail::Held<std::shared_ptr<const Model>>::to(std::make_shared<const Model>(std::move(model)));
  }
  static Model from(const Value& value) { return *value.get<std::shared_ptr<const Model>>("an object"); }
};

}  // namespace taper
