#include "api/embedding/instance.h"

#include "api/embedding/errors.h"
#include "api/embedding/host_calls.h"
#include "api/registry.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cuda/stream.h"
#include "runtime/deep_stack.h"
#include "runtime/error.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"

namespace taper::api {
namespace {

using Clock = Alarm::Clock;

Error timedOut() { return {"TimeoutError", "the call has passed its deadline"}; }
Error cancelled() { return {"CancelledError", "the call was cancelled"}; }

void awaitTurn(std::unique_lock<std::timed_mutex>& turn, std::optional<Clock::time_point> deadline,
               const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kBetweenLooks(5);
  if (!deadline && !stop.stop_possible()) return turn.lock();
  for (bool isFirst = true;; isFirst = false) {
    if (stop.stop_requested()) throw cancelled();
    if (deadline && *deadline <= Clock::now()) throw timedOut();
    if (isFirst ? turn.try_lock() : turn.try_lock_for(kBetweenLooks)) return;
  }
}

}  // namespace

// While one lives, the thread has the instance's settings in place of its own.
class Instance::Surroundings {
 public:
  explicit Surroundings(Instance& instance) : instance_(instance), process_(instance.process_) {
    instance.ambient_.swapWithThread();
    if (instance.options.threads > 0 && instance.options.threads != threads_)
      rt::setThreadCount(instance.options.threads);
  }
  Surroundings(const Surroundings&) = delete;
  Surroundings& operator=(const Surroundings&) = delete;
  ~Surroundings() {
    if (rt::threadCount() != threads_) {
      instance_.options.threads = rt::threadCount();
      rt::setThreadCount(threads_);
    } else if (instance_.options.threads > 0) {
      instance_.options.threads = threads_;
    }
    instance_.ambient_.swapWithThread();
  }

 private:
  Instance& instance_;
  stdlib::ProcessScope process_;
  int threads_ = rt::threadCount();
};

Instance::Instance(frontend::Options program, const Source& source, ModelOptions given)
    : options(std::move(given)), timeout(options.timeout) {
  if (options.threads < 0) throw Error("ValueError", "the number of threads must not be negative");
  addAllOps();
  if (options.print) {
    process_.print = [this](std::string_view text, bool isError) { callHost([&] { options.print(text, isError); }); };
  }
  const Surroundings surroundings(*this);
  program_ = std::make_unique<frontend::Program>(std::move(program));
  engine_ = std::make_unique<Engine>(*program_, source, RunOptions{.jit = options.jit});
  engine_->detach();
  machine().heap.interruption = &alarm_->interruption;
}

Instance::~Instance() {
  const auto dismantle = [&] {
    const Surroundings surroundings(*this);
    {
      const Engine::Attachment attachment(*engine_);
      kept_.clear();
      machine().finish();
      process_.keptPatterns.reset();
    }
    engine_.reset();
    program_.reset();
  };
  try {
    rt::runOn(rt::Stack::Deep, dismantle);
  } catch (...) {
    // What cannot be taken apart is left.
    std::ignore = engine_.release();
    std::ignore = program_.release();
  }
}

void Instance::enter(const Limits& limits, void (*body)(const void*), const void* context) {
  if (caller_.load(std::memory_order_relaxed) == std::this_thread::get_id())
    throw Error("RuntimeError", "a model cannot be used from inside one of its own calls");
  std::optional<Clock::time_point> deadline = limits.deadline;
  if (const std::chrono::nanoseconds allowed = timeout.load(std::memory_order_relaxed); allowed.count() > 0) {
    const Clock::time_point now = Clock::now();
    deadline = now + std::min<Clock::duration>(allowed, deadline.value_or(Clock::time_point::max()) - now);
  }
  std::unique_lock turn(turn_, std::defer_lock);
  awaitTurn(turn, deadline, limits.stop);
  caller_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  try {
    alarm_->beginCall(deadline);
    const std::stop_callback onStop(limits.stop, [this] { alarm_->cancel(); });
    rt::runOn(rt::Stack::Deep, [&] { run(body, context); });
  } catch (...) {
    alarm_->endCall();
    caller_.store({}, std::memory_order_relaxed);
    rethrowAsError();
  }
  caller_.store({}, std::memory_order_relaxed);
}

void Instance::run(void (*body)(const void*), const void* context) {
  const Surroundings surroundings(*this);
  const Engine::Attachment attachment(*engine_);
  if (hasReleased_.load(std::memory_order_relaxed)) collectReleased();
  if (rt::Budget* budget = machine().heap.budget) budget->wasExceeded = false;
  try {
    body(context);
    // The next call may be on another thread, which has another stream.
    if (rt::isGpuInUse.load(std::memory_order_relaxed) && rt::cuda::activity.launches > 0) rt::cuda::synchronise();
  } catch (rt::Error& error) {
    throw failure(std::move(error));
  }
  alarm_->endCall();
  if (machine().heap.choresPending.load(std::memory_order_relaxed)) machine().doChores();
}

Error Instance::failure(rt::Error error) {
  const Alarm::Cause cause = alarm_->endCall();
  rt::Budget* const budget = machine().heap.budget;
  const rt::Unbudgeted unlimited;
  rt::setPending(std::move(error));
  const Error raised = errorFor(machine(), machine().takeException());
  machine().doChores();
  if (budget) rt::collectCycles();
  if (cause != Alarm::Cause::None) {
    const Error meant = cause == Alarm::Cause::Deadline ? timedOut() : cancelled();
    return restated(raised, meant.type(), meant.message());
  }
  const bool isOverLimit =
      budget && (raised.is("KeyboardInterrupt") ? budget->wasExceeded
                                                : raised.type() == "MemoryError" && raised.message().empty());
  return isOverLimit ? restated(raised, "MemoryError",
                                fmt::format("the memory limit of {} bytes is reached", options.memoryLimit))
                     : raised;
}

void Instance::limitMemory(std::size_t bytes) {
  options.memoryLimit = bytes;
  rt::Heap& heap = machine().heap;
  if (!heap.budget && bytes != 0) heap.emptyShelves(), heap.budget = rt::Budget::open();
  if (heap.budget) heap.budget->limit = bytes == 0 ? SIZE_MAX : bytes;
}

Model Instance::modelOf(rt::Value value) {
  if (freeSlots_.empty()) freeSlots_.push_back(kept_.size()), kept_.emplace_back();
  Model model(std::make_shared<const Model::Handle>(shared_from_this(), freeSlots_.back()));
  kept_[freeSlots_.back()] = std::move(value);
  freeSlots_.pop_back();
  return model;
}

const rt::Value& Instance::valueOf(const Model::Handle& handle) const { return kept_[handle.slot]; }

void Instance::release(std::size_t slot) {
  const std::scoped_lock lock(releasing_);
  released_.push_back(slot);
  hasReleased_.store(true, std::memory_order_relaxed);
}

void Instance::collectReleased() {
  std::unique_lock lock(releasing_);
  const std::vector<std::size_t> slots = std::exchange(released_, {});
  hasReleased_.store(false, std::memory_order_relaxed);
  lock.unlock();
  for (const std::size_t slot : slots) kept_[slot].clear(), freeSlots_.push_back(slot);
}

rt::Value Instance::perform(Verb verb, std::string_view name, std::span<const rt::Value> operands,
                            const Fields& keywords) {
  constexpr std::size_t kMostResolutions = 64;
  auto known = std::ranges::find_if(resolutions_, [&](const Resolution& each) {
    return each.verb == verb && each.name == name && std::ranges::equal(each.keys, operands, {}, {}, rt::dispatchKey) &&
           std::ranges::equal(each.keywords, keywords, {}, {}, &Fields::value_type::first);
  });
  if (known == resolutions_.end()) {
    Resolution made{verb, std::string(rt::textOf(rt::checkedStr(name)))};
    for (const auto& [keyword, value] : keywords) made.keywords.emplace_back(rt::textOf(rt::checkedStr(keyword)));
    std::ranges::transform(operands, std::back_inserter(made.keys), rt::dispatchKey);
    made.code = &machine().resolve(frontend::Operation{verb, made.name, made.keywords}.encode(), operands);
    if (resolutions_.size() == kMostResolutions) resolutions_.pop_back();
    known = resolutions_.insert(resolutions_.end(), std::move(made));
  }
  std::rotate(resolutions_.begin(), known, known + 1);
  return machine().callOrThrow(*resolutions_.front().code, operands);
}

}  // namespace taper::api
