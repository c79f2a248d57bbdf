// `--profile`: the time that each line and each kernel took. A line has that of the library code that it calls, and not
// that of the user's other lines.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "jit/inspect/inspector.h"
#include "jit/inspect/wording.h"
#include "runtime/cuda/stream.h"

namespace taper::jit {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr std::size_t kMostRows = 30;

struct Tally {
  Clock::duration time{};
  std::int64_t calls = 0;
};

using Rows = std::vector<std::pair<Tally, std::string>>;

class Profiler final : public Inspector {
 public:
  void reach(lang::Span next) override {
    if (next.file == place().file && next.begin == place().begin) return;
    Inspector::reach(next);
    Tally*& line = linesByPlace_[next.file->text().data() + next.begin];
    if (!line) line = &lines_[Line::of(next)];
    if (line != current_) switchTo(line);
  }

  void beginKernel() override { kernelStart_ = Clock::now(); }

  void endKernel(const ir::Node& node, std::span<const rt::Value> /*results*/) override {
    if (rt::isGpuInUse && rt::cuda::isAvailable()) rt::cuda::synchronise();
    const Clock::duration time = Clock::now() - kernelStart_;
    Tally*& kernel = kernelsByNode_[{&node, current_}];
    if (!kernel) kernel = &kernels_[fmt::format("{}  {}", Line::of(place()).name(), kernelName(node))];
    kernel->time += time;
    ++kernel->calls;
  }

  // A new region's nodes may lie where a dropped one's did.
  void beginCompiling() override {
    kernelsByNode_.clear();
    interrupted_ = current_;
    switchTo(&compiling_);
  }

  void endCompiling() override { switchTo(interrupted_); }

  Report finish() override {
    switchTo(nullptr);
    Rows lines;
    for (const auto& [line, tally] : lines_) lines.emplace_back(tally, fmt::format("{}  {}", line.name(), line.text()));
    if (compiling_.time.count() > 0) lines.emplace_back(compiling_, "(specialising and optimising)");
    Rows kernels;
    for (const auto& [name, tally] : kernels_) kernels.emplace_back(tally, fmt::format("{:>9}  {}", tally.calls, name));
    for (const auto& [tally, name] : lines) total_ += tally.time;
    return {fmt::format("{:>10} {:>6}  line\n{}", "ms", "share", table(lines)) +
            (kernels.empty()
                 ? ""
                 : fmt::format("\n{:>10} {:>6}  {:>9}  kernel\n{}", "ms", "share", "calls", table(kernels)))};
  }

 private:
  void switchTo(Tally* next) {
    const Clock::time_point now = Clock::now();
    if (current_) current_->time += now - since_;
    since_ = now;
    current_ = next;
  }

  std::string table(Rows& rows) const {
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.first.time; });
    while (rows.size() > kMostRows + 1) {
      rows[kMostRows].first.time += rows.back().first.time;
      rows[kMostRows].second = "(the rest)";
      rows.pop_back();
    }
    std::string out;
    for (const auto& [tally, name] : rows) {
      out += fmt::format("{:>10.2f} {:>5.1f}%  {}\n", Milliseconds(tally.time).count(),
                         100 * Milliseconds(tally.time) / Milliseconds(std::max(total_, Clock::duration(1))), name);
    }
    return out;
  }

  std::map<Line, Tally> lines_;
  std::unordered_map<const char*, Tally*> linesByPlace_;
  std::map<std::string, Tally> kernels_;
  std::map<std::pair<const ir::Node*, const Tally*>, Tally*> kernelsByNode_;
  Tally compiling_;
  Tally* current_ = nullptr;
  Tally* interrupted_ = nullptr;
  Clock::time_point since_;
  Clock::time_point kernelStart_;
  Clock::duration total_{};
};

}  // namespace

std::unique_ptr<Inspector> makeProfiler() { return std::make_unique<Profiler>(); }

}  // namespace taper::jit
