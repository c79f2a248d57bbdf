// One program behind the public Models. It belongs to no thread: a call takes its lock, and makes it the caller's.
#pragma once

#include <thread>

#include "api/embedding/alarm.h"
#include "api/engine.h"
#include "frontend/instance.h"
#include "runtime/ambient.h"
#include "runtime/error.h"
#include "stdlib/process.h"
#include "taper/model.h"

namespace taper::api {

class Instance : public std::enable_shared_from_this<Instance> {
 public:
  using Verb = frontend::Operation::Verb;

  Instance(frontend::Options program, const Source& source, ModelOptions given);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  // Runs `body` inside the instance. Whatever it throws becomes a taper::Error.
  template <typename Body>
  void enter(const Limits& limits, const Body& body) {
    enter(limits, [](const void* context) { (*static_cast<const Body*>(context))(); }, &body);
  }

  // These are for a body.
  frontend::Program& program() { return *program_; }
  interpreter::Machine& machine() { return engine_->machine(); }
  stdlib::Process& process() { return process_; }
  Model modelOf(rt::Value value);
  const rt::Value& valueOf(const Model::Handle& handle) const;
  rt::Value perform(Verb verb, std::string_view name, std::span<const rt::Value> operands, const Fields& keywords = {});
  void limitMemory(std::size_t bytes);

  // These are for any thread.
  void release(std::size_t slot);
  Alarm& alarm() { return *alarm_; }

  ModelOptions options;  // A body's to use.
  std::atomic<std::chrono::nanoseconds> timeout;
  ExtraFiles extraFiles;

 private:
  class Surroundings;

  struct Resolution {
    Verb verb;
    std::string name;
    std::vector<std::string> keywords;
    std::vector<rt::DispatchKey> keys;
    interpreter::Code* code;
  };

  void enter(const Limits& limits, void (*body)(const void*), const void* context);
  void run(void (*body)(const void*), const void* context);
  Error failure(rt::Error error);
  void collectReleased();

  std::timed_mutex turn_;
  std::atomic<std::thread::id> caller_;
  std::shared_ptr<Alarm> alarm_ = std::make_shared<Alarm>();
  rt::Ambient ambient_;
  stdlib::Process process_;
  std::unique_ptr<frontend::Program> program_;
  std::unique_ptr<Engine> engine_;
  std::vector<Resolution> resolutions_;  // The latest comes first.

  std::deque<rt::Value> kept_;  // By the slots of handles.
  std::vector<std::size_t> freeSlots_;
  std::mutex releasing_;  // For the next one.
  std::vector<std::size_t> released_;
  std::atomic<bool> hasReleased_ = false;
};

}  // namespace taper::api

namespace taper {

struct Model::Handle {
  Handle(std::shared_ptr<api::Instance> of, std::size_t place) : instance(std::move(of)), slot(place) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { instance->release(slot); }

  std::shared_ptr<api::Instance> instance;
  std::size_t slot;
};

}  // namespace taper
