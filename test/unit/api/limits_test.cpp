#include <future>
#include <thread>

#include "support.h"

namespace taper {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kSource = R"(
import time
import torch

def spin():
    count = 0
    while True:
        count ^= 1

def stubborn():
    for _ in range(5):
        try:
            spin()
        except BaseException:
            pass
    spin()

def sleep(): time.sleep(1000)
def quick(): return 1
def tensor(count: int): return torch.ones(count, dtype=torch.uint8).sum().item()
def numbers(count: int): return len([0] * count)

def chain():
    link = None
    for _ in range(10**8):
        link = (link, 1)
    return link

def hoard():
    kept = []
    while True:
        kept.append(torch.ones(1000))
)";

TEST(Limits, ATimeoutEndsAnyCall) {
  for (const Jit jit : {Jit::Off, Jit::Eager}) {
    const Model model = Model::compile(kSource, {.jit = jit});
    model.setTimeout(30ms);
    for (const char* method : {"spin", "stubborn", "sleep"})
      EXPECT_EQ(errorOf([&] { model.call(method); }).type(), "TimeoutError");
    model.setTimeout({});
    EXPECT_EQ(model.call("quick").as<int>(), 1);
  }
  EXPECT_EQ(errorOf([] { Model::compile("while True: pass", {.timeout = 30ms}); }).type(), "TimeoutError");
}

TEST(Limits, ADeadlineIsForOneUse) {
  const Model model = Model::compile(kSource);
  const Model limited = model.with({.deadline = std::chrono::steady_clock::now() + 200ms});
  const Error error = errorOf([&] { limited.call("spin"); });
  EXPECT_EQ(error.type(), "TimeoutError");
  EXPECT_EQ(errorOf([&] { limited.call("quick"); }).type(), "TimeoutError");
  EXPECT_EQ(model.call("quick").as<int>(), 1);
}

TEST(Limits, CancellingEndsOnlyItsOwnCall) {
  const Model model = Model::compile(kSource);
  const Model other = model.clone();
  const std::stop_source source;
  const auto spin = [](const Model& own) { return errorOf([&] { own.call("stubborn"); }).type(); };
  auto first = std::async(std::launch::async, spin, model);
  auto second = std::async(std::launch::async, spin, other.with({.stop = source.get_token()}));
  while (first.wait_for(5ms) != std::future_status::ready) model.cancel();
  EXPECT_EQ(first.get(), "CancelledError");
  EXPECT_EQ(second.wait_for(20ms), std::future_status::timeout);
  EXPECT_EQ(errorOf([&] { other.with({.deadline = std::chrono::steady_clock::now() + 200ms}).call("spin"); }).type(),
            "TimeoutError");
  source.request_stop();
  EXPECT_EQ(second.get(), "CancelledError");
  model.cancel();
  EXPECT_EQ(model.call("quick").as<int>(), 1);
}

TEST(Limits, MemoryIsLimitedAndComesBack) {
  constexpr int kMegabyte = 1 << 20;
  for (const Jit jit : {Jit::Off, Jit::Eager}) {
    const Model model = Model::compile(kSource, {.jit = jit, .memoryLimit = std::size_t{8} * kMegabyte});
    EXPECT_EQ(errorOf([&] { model.call("numbers", 2 * kMegabyte); }).type(), "MemoryError");
    for (const char* method : {"chain", "hoard"}) {
      EXPECT_EQ(errorOf([&] { model.call(method); }).type(), "MemoryError") << method;
      EXPECT_EQ(model.call("numbers", kMegabyte / 2).as<int>(), kMegabyte / 2);
    }
    EXPECT_EQ(errorOf([&] { model.library("torch").call("ones", 4 * kMegabyte); }).type(), "MemoryError");
    model.setMemoryLimit(0);
    EXPECT_EQ(model.call("tensor", 16 * kMegabyte).as<int>(), 16 * kMegabyte);
  }
}

}  // namespace
}  // namespace taper
