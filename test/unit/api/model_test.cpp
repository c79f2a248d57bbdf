#include <filesystem>
#include <fstream>
#include <thread>

#include "support.h"

namespace taper {
namespace {

constexpr std::string_view kSource = R"(
import torch
from torch import nn

class Refusal(ValueError):
    def __init__(self, code):
        super().__init__(f"code {code}")
        self.code = code

calls = 0

class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(64, 64, bias=False).requires_grad_(False)
        self.linear.weight.copy_(torch.eye(64))
        self.register_buffer("total", torch.zeros(()))

    def forward(self, x):
        global calls
        calls += 1
        self.total += 1
        return self.linear(x).sum() + self.total

    def scale(self, factor: float): self.linear.weight.mul_(factor)
    def count(self): return calls
    def refuse(self, code): raise Refusal(code)
    def depth(self, n: int) -> int: return 0 if n == 0 else 1 + self.depth(n - 1)
    def read(self, path): return open(path).read()
    def speak(self): print("hello", 1)
    def custom(self, x): return torch.ops.test.twice(x, 3)

model = Counter()
def product(x, w): return (x @ w).sum().item()
)";

Model counter(const ModelOptions& options = {}) { return Model::compile(kSource, options).get("model").as<Model>(); }

const Tensor& ones() {
  static const Tensor kOnes = Tensor::of(Floats(128, 1), {2, 64});
  return kOnes;
}

float next(const Model& model) { return floatsOf(model(ones())).front(); }

TEST(Model, HasItsObjectsMethodsAndAttributes) {
  const Model model = counter();
  EXPECT_EQ(model.methods(),
            (std::vector<std::string>{"count", "custom", "depth", "forward", "read", "refuse", "scale", "speak"}));
  EXPECT_TRUE(model.has("total"));
  EXPECT_FALSE(model.has("other"));
  model.set("total", Tensor::of(Floats{10}, {}));
  EXPECT_EQ(next(model), 139);
  EXPECT_EQ(model.get("linear").toString(), "Linear(in_features=64, out_features=64, bias=False)");
}

TEST(Model, AnExceptionKeepsItsClassAndLines) {
  const Model model = Model::loadBytes(counter().saveBytes());
  const Error error = errorOf([&] { model.call("refuse", 7); });
  EXPECT_EQ(error.type(), "Refusal");
  EXPECT_TRUE(error.is("ValueError"));
  EXPECT_EQ(error.details().attributes.back().second.as<int>(), 7);
  EXPECT_STREQ(error.what(),
               "Traceback (most recent call last):\n  File \"<string>\", line 27, in refuse\n"
               "    def refuse(self, code): raise Refusal(code)\nscript.Refusal: code 7");
  EXPECT_EQ(next(model), 129);
}

TEST(Model, NothingEndsTheProcess) {
  EXPECT_EQ(errorOf([] { Model::compile("x = y"); }).type(), "CompileError");
  EXPECT_EQ(errorOf([] { Model::compile("import sys\nsys.exit(3)"); }).type(), "SystemExit");
  EXPECT_EQ(errorOf([] { Model::load("/no/such/file"); }).type(), "FileNotFoundError");
  EXPECT_EQ(errorOf([] { Model::loadBytes("not a model"); }).type(), "RuntimeError");
  EXPECT_EQ(errorOf([] { Model::loadBytes(""); }).type(), "RuntimeError");
  const Model model = counter();
  EXPECT_EQ(errorOf([&] { model.call("depth", 5000); }).type(), "RecursionError");
  model.library("sys").call("setrecursionlimit", 30'000);
  EXPECT_EQ(model.call("depth", 10'000).as<int>(), 10'000);
}

TEST(Model, ACloneHasItsOwnState) {
  const Model model = counter({.jit = Jit::Eager});
  EXPECT_EQ(next(model), 129);
  const Model clone = model.clone();
  EXPECT_EQ(next(clone), 130);
  clone.call("scale", 2.0);
  EXPECT_EQ(next(clone), 259);
  EXPECT_EQ(next(model), 130);
  const Model later = model.clone();
  model.call("scale", 3.0);
  EXPECT_EQ(next(model), 387);
  EXPECT_EQ(next(later), 131);
  EXPECT_EQ(model.call("count").as<int>(), 3);
  EXPECT_EQ(clone.clone().call("count").as<int>(), 3);
}

TEST(Model, SeesWhatTheCallerWritesToItsWeights) {
  const Model module = Model::compile(kSource, {.jit = Jit::Eager});
  const auto model = module.get("model").as<Model>();
  EXPECT_EQ(next(model), 129);
  {
    const auto weight = model.get("linear").as<Model>().get("weight").as<Tensor>();
    EXPECT_EQ(next(model), 130);
    weight.elements<float>()[0] = 2;
    EXPECT_EQ(next(model), 133);
    weight.elements<float>()[0] = 3;
  }
  EXPECT_EQ(next(model), 136);
  const Tensor given = Tensor::zeros({64, 64});
  for (int step = 0; step < 20; ++step) {
    given.elements<float>()[0] = static_cast<float>(step);
    EXPECT_EQ(module.call("product", ones(), given).as<double>(), 2 * step);
  }
}

TEST(Model, ABundleHasThePresentState) {
  const std::string path = testing::TempDir() + "counter.taper";
  const Model model = counter();
  next(model);
  model.save(path, {{"note", "text"}});
  const Model loaded = Model::load(path);
  EXPECT_EQ(loaded.saveBytes({{"note", "text"}}), model.saveBytes({{"note", "text"}}));
  EXPECT_EQ(loaded.extraFiles().at("note"), "text");
  loaded.call("scale", 2.0);
  loaded.save(path);
  EXPECT_EQ(next(loaded), 258);
  EXPECT_EQ(next(Model::load(path)), 258);
  EXPECT_EQ(errorOf([&] { loaded.call("read", path); }).type(), "PermissionError");
  EXPECT_EQ(errorOf([&] { loaded.clone().call("read", path); }).type(), "PermissionError");
  EXPECT_EQ(errorOf([&] { Model::load(path, {.archivesOnly = true}); }).type(), "RuntimeError");
  std::ofstream(path + ".txt") << "text";
  EXPECT_EQ(Model::load(path, {.allowsFiles = true}).call("read", path + ".txt").as<std::string>(), "text");
  std::filesystem::remove(path);
  std::filesystem::remove(path + ".txt");
}

TEST(Model, PrintsWhereItIsTold) {
  std::string printed;
  counter({.print = [&](std::string_view text, bool) { printed += text; }}).call("speak");
  EXPECT_EQ(printed, "hello 1\n");
}

TEST(Model, KeepsItsOwnSettings) {
  const Model one = Model::compile("", {.threads = 3}).library("torch");
  const Model other = Model::compile("", {.threads = 1}).library("torch");
  one.call("set_default_dtype", DType::Float64);
  for (const Model& each : {one, other}) each.call("manual_seed", 1);
  EXPECT_EQ(one.call("randint", 1000, std::vector{3}).toString(),
            other.call("randint", 1000, std::vector{3}).toString());
  EXPECT_EQ(other.call("get_default_dtype").as<DType>(), DType::Float32);
  EXPECT_EQ(one.call("get_num_threads").as<int>(), 3);
  one.setThreads(5);
  EXPECT_EQ(one.call("get_num_threads").as<int>(), 5);
  EXPECT_EQ(other.call("get_num_threads").as<int>(), 1);
}

TEST(Operators, AreCalledByName) {
  const Model model = counter();
  EXPECT_EQ(errorOf([&] { model.call("custom", 1); }).message(), "no operator 'test::twice' is registered");
  registerOperator("test::twice", [](const Tensor& x, int more) {
    Floats elements = x.toVector<float>();
    for (float& element : elements) element = 2 * element + static_cast<float>(more);
    return Tensor::of(std::move(elements), x.shape());
  });
  EXPECT_EQ(floatsOf(model.call("custom", Tensor::of(Floats{1, 2}))), (Floats{5, 7}));
  EXPECT_EQ(errorOf([&] { model.call("custom", "text"); }).type(), "TypeError");
  registerOperator("test::twice", [](int, int) -> int { throw std::out_of_range("too far"); });
  EXPECT_EQ(errorOf([&] { model.call("custom", 1); }).message(), "too far");
  const Model other = counter();
  registerOperator("test::twice", [&](int own, int depth) { return (own != 0 ? model : other).call("depth", depth); });
  EXPECT_EQ(model.call("custom", 0).as<int>(), 3);
  EXPECT_EQ(errorOf([&] { model.call("custom", 1); }).message(),
            "a model cannot be used from inside one of its own calls");
  registerOperator("test::twice", nullptr);
  EXPECT_EQ(errorOf([] { registerOperator("twice", [] {}); }).type(), "ValueError");
}

TEST(Model, DifferentiatesInACloneOnAnotherThread) {
  const Model model = Model::compile(R"(
import torch
w = torch.tensor(2.0, requires_grad=True)
def step():
    (w * w).backward()
    with torch.no_grad():
        w.sub_(w.grad / 4)
    w.grad = None
    return w.item()
)");
  EXPECT_EQ(model.call("step").as<double>(), 1.0);
  const Model clone = model.clone();
  std::thread([&] { EXPECT_EQ(clone.call("step").as<double>(), 0.5); }).join();
  EXPECT_EQ(counter().call("count").as<int>(), 0);
  EXPECT_EQ(model.call("step").as<double>(), 0.5);
}

}  // namespace
}  // namespace taper
