#include <set>
#include <unordered_map>

#include "support.h"

namespace taper {
namespace {

struct Point {
  double x;
  double y;
};

}  // namespace

template <>
struct Converter<Point> {
  static Value to(const Point& point) { return Record{"Point", {{"x", point.x}, {"y", point.y}}}; }
  static Point from(const Value& value) { return {value["x"].as<double>(), value["y"].as<double>()}; }
};

namespace {

const Model& module() {
  static const Model kModule = Model::compile(R"(
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple
import torch

class Color(Enum):
    RED = 1
    GREEN = 2

@dataclass
class Point:
    x: float
    y: float = 5.0
    def __post_init__(self): self.y = abs(self.y)

class Pair(NamedTuple):
    left: int
    right: str

kept = []
def same(value): return value
def shown(value): return repr(value)
def swapped(point: Point) -> Point: return Point(point.y, point.x)
def other(color: Color) -> Color: return Color.RED if color is Color.GREEN else Color.GREEN
def paired(left: int, right: str = "r") -> Pair: return Pair(left, right)
def bump(x: torch.Tensor): return x.add_(1).sum().item()
def keep(x: torch.Tensor): kept.append(x[1:])
def last(): return kept[-1]
def cycle():
    items = []
    items.append(items)
    return items
)");
  return kModule;
}

template <typename T>
void expectRoundTrip(const T& value, const std::string& shown) {
  EXPECT_EQ(module().call("same", value).template as<T>(), value);
  EXPECT_EQ(module().call("shown", value).template as<std::string>(), shown);
  EXPECT_EQ(Value(value).toString(), shown);
}

TEST(Values, OrdinaryTypesGoBothWays) {
  expectRoundTrip(true, "True");
  expectRoundTrip(std::int16_t{-3}, "-3");
  expectRoundTrip(0.5F, "0.5");
  expectRoundTrip(std::string("h\u00e9"), "'h\u00e9'");
  expectRoundTrip(std::complex(1.5, -2.5), "(1.5-2.5j)");
  expectRoundTrip(DType::BFloat16, "torch.bfloat16");
  expectRoundTrip(std::optional<int>(), "None");
  expectRoundTrip(std::vector<std::vector<int>>{{1}, {}}, "[[1], []]");
  expectRoundTrip(std::vector<bool>{true, false}, "[True, False]");
  expectRoundTrip(std::tuple<int, std::string>{1, "a"}, "(1, 'a')");
  expectRoundTrip(std::pair(1, 2.5), "(1, 2.5)");
  expectRoundTrip(std::set{1, 2}, "{1, 2}");
  expectRoundTrip(std::map<std::string, std::optional<int>>{{"a", 1}, {"b", {}}}, "{'a': 1, 'b': None}");
  expectRoundTrip(std::unordered_map<int, double>{{1, 2.0}}, "{1: 2.0}");
  EXPECT_EQ(module().call("shown", Bytes{{"a\0", 2}}).as<std::string>(), "b'a\\x00'");
}

TEST(Values, Records) {
  EXPECT_EQ(module().call("swapped", Point{1, -2}).as<Point>().x, 2);
  EXPECT_EQ(module().call("swapped", Record{"Point", {{"x", 1.0}}}).toString(), "Point(x=5.0, y=1.0)");
  EXPECT_EQ(module().call("other", Record{"Color", {{"name", "RED"}}}).toString(), "Color.GREEN");
  EXPECT_EQ(module().call("other", module().call("other", Record{"Color", {{"value", 2}}}))["value"].as<int>(), 2);
  const Value pair = module().invoke("paired", List{3}, {{"right", "x"}});
  EXPECT_EQ(pair["right"].as<std::string>(), "x");
  EXPECT_EQ((pair.as<std::pair<int, std::string>>().first), 3);
  EXPECT_EQ(module().call("shown", Record{"Unknown", {{"a", 1}}}).as<std::string>(), "Unknown(a=1)");
}

TEST(Values, MistakesAreErrors) {
  EXPECT_EQ(errorOf([] { Value(1.5).as<int>(); }).message(), "expected an int, but got a float");
  EXPECT_EQ(errorOf([] { Value(300).as<std::uint8_t>(); }).type(), "OverflowError");
  EXPECT_EQ(errorOf([] { Value{UINT64_MAX}; }).type(), "OverflowError");
  EXPECT_EQ(errorOf([] { Value(std::vector{1})[1]; }).type(), "IndexError");
  EXPECT_EQ(errorOf([] { module().call("same", "\xFF"); }).type(), "UnicodeDecodeError");
  EXPECT_EQ(errorOf([] { module().call("paired", "one"); }).type(), "TypeError");
  EXPECT_EQ(errorOf([] { module().call("paired"); }).type(), "TypeError");
  EXPECT_EQ(errorOf([] { module().call("absent"); }).type(), "AttributeError");
  EXPECT_EQ(errorOf([] { module().call("cycle"); }).type(), "RecursionError");
  EXPECT_EQ(errorOf([] { module().call("same", Record{"no name", {}}); }).type(), "TypeError");
  EXPECT_EQ(errorOf([] { module().call("same", Model::compile("")); }).type(), "ValueError");
}

TEST(Tensors, WrappedMemoryIsShared) {
  Floats elements{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(module().call("bump", Tensor::wrap(elements.data(), {2}, {3})).as<double>(), 7);
  EXPECT_EQ(elements, (Floats{2, 2, 3, 5, 5, 6}));
  const Tensor owned = Tensor::of(elements, {2, 3});
  EXPECT_EQ(module().call("same", owned).as<Tensor>().address(), owned.address());
}

TEST(Tensors, ConstMemoryIsNeverWritten) {
  static constexpr std::array<float, 2> kElements{1, 2};
  const Tensor tensor = Tensor::wrap(kElements.data(), {2});
  EXPECT_EQ(module().call("bump", tensor).as<double>(), 5);
  EXPECT_EQ(tensor.toVector<float>(), (Floats{1, 2}));
  EXPECT_EQ(errorOf([&] { tensor.elements<float>(); }).type(), "ValueError");
}

TEST(Tensors, WhatAModelKeepsOfALoanIsCopied) {
  Floats elements{1, 2, 3};
  module().call("keep", Tensor::wrap(elements.data(), {3}));
  std::ranges::fill(elements, 0);
  EXPECT_EQ(floatsOf(module().call("last")), (Floats{2, 3}));
}

TEST(Tensors, BadDescriptionsAreRefused) {
  alignas(4) std::array<char, 16> bytes{};
  auto* const elements = reinterpret_cast<float*>(bytes.data());
  EXPECT_EQ(errorOf([&] { Tensor::wrap(elements, {2}, {-1}); }).message(), "a stride must not be negative");
  EXPECT_EQ(errorOf([&] { Tensor::wrap(elements, {3}, {INT64_MAX}); }).message(), "the strides are too large");
  EXPECT_EQ(errorOf([&] { Tensor::wrap(elements, {2}, {1, 1}); }).type(), "ValueError");
  EXPECT_EQ(errorOf([&] { Tensor::wrap(elements, {-2}); }).type(), "RuntimeError");
  EXPECT_EQ(errorOf([&] { Tensor::wrap({&bytes[1]}, {2}); }).type(), "ValueError");
  EXPECT_EQ(errorOf([&] { Tensor::wrap(Tensor::Buffer{}, {2}); }).type(), "ValueError");
  EXPECT_EQ(errorOf([] { Tensor::of(Floats{1}, {2}); }).type(), "ValueError");
  EXPECT_EQ(errorOf([] { Tensor::zeros({2}).elements<double>(); }).type(), "TypeError");
}

}  // namespace
}  // namespace taper
