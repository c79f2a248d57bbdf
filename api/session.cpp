#include "taper/session.h"

#include <chrono>

#include "api/engine.h"
#include "frontend/interactive.h"
#include "ir/text.h"
#include "lang/lexer.h"
#include "lang/progress.h"
#include "runtime/error.h"
#include "stdlib/process.h"

namespace taper {
namespace {

std::string describeDuration(double seconds) {
  return seconds >= 1      ? fmt::format("{:.3g} s\n", seconds)
         : seconds >= 1e-3 ? fmt::format("{:.3g} ms\n", seconds * 1e3)
                           : fmt::format("{:.3g} µs\n", seconds * 1e6);
}

class RunningSession final : public Session {
 public:
  RunningSession(const Source& source, const RunOptions& options)
      : colour_(options.colour),
        program_(api::optionsFor(source)),
        engine_(program_, source, options),
        inputs_(program_, source.path,
                [this](std::int64_t slot) -> rt::Value& { return engine_.machine().global(slot); }) {}

  Outcome evaluate(std::string_view text) override { return run("<stdin>", text, true); }

  Outcome load(const Source& source) override {
    return api::callCatching([&] { return run(source.path, api::readSource(source), false); });
  }

  Outcome time(std::string_view text) override {
    Outcome outcome = evaluate(text);
    if (outcome.status == 0) outcome.output = describeDuration(elapsed_.count());
    return outcome;
  }

  Outcome typeOf(std::string_view expression) override {
    return api::callCatching([&] { return Outcome{0, inspect(expression).type + "\n"}; });
  }

  Outcome irOf(std::string_view expression) override {
    return api::callCatching([&] {
      const std::vector<ir::Function*> functions = inspect(expression).functions;
      for (ir::Function* function : functions) engine_.linker().materialise(*function);
      return Outcome{0, ir::print(functions)};
    });
  }

  std::vector<std::string> completions(std::string_view line) override {
    const std::string_view dotted = lang::lastOperand(line);
    const std::string_view word = dotted.substr(dotted.rfind('.') + 1);
    std::vector<std::string> names;
    api::callCatching(
        [&] { return names = candidates(line.substr(0, line.size() - dotted.size()), dotted), Outcome{}; });
    std::erase_if(names, [&](const std::string& name) {
      return !name.starts_with(word) || (word.empty() && name.starts_with('_'));
    });
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    return names;
  }

  bool hasExited() const override { return hasExited_; }
  Outcome finish(int status) { return engine_.finish({status}); }

 private:
  Outcome run(const std::string& path, std::string_view bytes, bool echoes) {
    return api::callCatching([&] {
      rt::takeInterrupt();
      lang::Diagnostics diagnostics;
      ir::Function* input = inputs_.submit(path, bytes, echoes, diagnostics);
      engine_.machine().forgetResolutions();
      api::requireNoErrors(diagnostics, colour_);
      engine_.machine().codeOf(*input);
      const auto start = std::chrono::steady_clock::now();
      const Outcome outcome = engine_.run(*input);
      elapsed_ = std::chrono::steady_clock::now() - start;
      hasExited_ = echoes && engine_.hasExited();
      inputs_.conclude();
      return outcome;
    });
  }

  frontend::Interactive::Inspection inspect(std::string_view expression) {
    lang::Diagnostics diagnostics;
    const auto found = inputs_.inspect(expression, diagnostics);
    api::requireNoErrors(diagnostics, colour_);
    return found.value_or(frontend::Interactive::Inspection());
  }

  std::vector<std::string> candidates(std::string_view before, std::string_view dotted) {
    const std::size_t dot = dotted.rfind('.');
    before.remove_prefix(std::min(before.find_first_not_of(' '), before.size()));
    std::vector<std::string> names;
    if (before == "import " || before == "from ") {
      for (const std::string& module : inputs_.moduleNames()) {
        if (module.starts_with(dotted)) names.push_back(module.substr(dot + 1, module.find('.', dot + 1) - (dot + 1)));
      }
      return names;
    }
    if (const std::size_t end = before.find(" import "); before.starts_with("from ") && end != std::string_view::npos)
      return inputs_.namesIn(lang::lastOperand(before.substr(0, end)));
    if (dot != std::string_view::npos) return inspect(dotted.substr(0, dot)).attributes;
    names = inputs_.names();
    names.insert(names.end(), lang::keywords().begin(), lang::keywords().end());
    return names;
  }

  bool colour_;
  frontend::Program program_;
  api::Engine engine_;
  frontend::Interactive inputs_;
  std::chrono::duration<double> elapsed_{};
  bool hasExited_ = false;
};

}  // namespace

Session::Progress Session::progressOf(std::string_view text) { return static_cast<Progress>(lang::progressOf(text)); }

bool Session::endsBlock(std::string_view text, std::string_view line) { return lang::endsBlock(text, line); }

Outcome interact(const Source& source, const RunOptions& options, const std::function<int(Session&)>& converse) {
  return api::protectedCall([&] {
    stdlib::Process::current().sharesStandardInput = true;
    RunningSession session(source, options);
    return session.finish(converse(session));
  });
}

}  // namespace taper
