// `--trace`: calls, regions, kernels and compilations in Chrome's trace event format, which Perfetto opens.
#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "jit/inspect/inspector.h"
#include "jit/inspect/wording.h"
#include "runtime/replacement.h"
#include "runtime/system_error.h"

namespace taper::jit {
namespace {

using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

// Viewers open little more. The outermost calls end last, so they are always written.
constexpr std::int64_t kMostEvents = 1'000'000;

// A path need not be UTF-8, and JSON has to be.
std::string quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class TraceWriter final : public Inspector {
 public:
  explicit TraceWriter(std::string path) : path_(std::move(path)) {
    attempt([&] { file_.emplace(path_).write("{\"traceEvents\":["); });
    if (!problem_.empty()) rt::raise(rt::ErrorKind::OSError, "{}", problem_);
  }

  void enter(const ir::Function& function) override {
    open_.push_back({Clock::now(), function.displayName, place(), events_ < kMostEvents});
  }
  void leave() override { close("call"); }
  void beginCompiling() override { open_.push_back({Clock::now(), "compile", place(), events_ < kMostEvents}); }
  void endCompiling() override { close("jit"); }
  void beginRegion(const Region& region) override {
    open_.push_back({Clock::now(), "compiled region",
                     region.operators.empty() ? place() : region.operators.front().span, events_ < kMostEvents});
  }

  bool endRegion(const Region& /*region*/, bool succeeded) override {
    if (!succeeded) open_.back().name = "region that did not apply";
    return close("jit"), true;
  }

  void beginKernel() override { kernelStart_ = Clock::now(); }

  void endKernel(const ir::Node& node, std::span<const rt::Value> results) override {
    const Clock::time_point end = Clock::now();
    if (events_ >= kMostEvents) return;
    const bool givesTensor = !results.empty() && results.front().is(rt::Tag::Tensor);
    write({kernelStart_, kernelName(node), place()}, "kernel", end,
          givesTensor ? fmt::format(R"(,"result":"{}")", ir::Type(results.front().as<rt::Tensor>().layout).toString())
                      : "");
  }

  Report finish() override {
    attempt([&] { file_->write("\n]}\n"), file_->finish(); });
    file_.reset();
    if (!problem_.empty()) return {fmt::format("error: {}\n", problem_), true};
    return {events_ < kMostEvents ? "" : fmt::format("note: {} has only the first {} events\n", path_, kMostEvents)};
  }

 private:
  struct Event {
    Clock::time_point start;
    std::string name;
    lang::Span place;
    bool isWanted = true;
  };

  // After a failure the program goes on, and the report says why there is no trace.
  void attempt(const std::function<void()>& writing) {
    try {
      if (problem_.empty()) writing();
    } catch (const rt::Error& error) {
      problem_ = fmt::format("cannot write {}: {}", path_, rt::reasonFor(error));
    }
  }

  void close(std::string_view category) {
    if (open_.empty()) return;
    if (open_.back().isWanted) write(open_.back(), category, Clock::now());
    open_.pop_back();
  }

  void write(const Event& event, std::string_view category, Clock::time_point end, const std::string& details = "") {
    const std::string text = fmt::format(
        R"({}{{"ph":"X","pid":1,"tid":1,"cat":"{}","name":{},"ts":{:.3f},"dur":{:.3f},"args":{{"line":{}{}}}}})",
        events_++ == 0 ? "\n" : ",\n", category, quoted(event.name), Microseconds(event.start - start_).count(),
        Microseconds(end - event.start).count(), quoted(Line::of(event.place).name()), details);
    attempt([&] { file_->write(text); });
  }

  std::string path_;
  std::optional<rt::Replacement> file_;
  std::string problem_;
  std::vector<Event> open_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point kernelStart_;
  std::int64_t events_ = 0;
};

}  // namespace

std::unique_ptr<Inspector> makeTraceWriter(const std::string& path) { return std::make_unique<TraceWriter>(path); }

}  // namespace taper::jit
