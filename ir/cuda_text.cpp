#include "ir/cuda_text.h"

#include <fmt/format.h>

namespace taper::ir::cuda {
namespace {

using rt::DType;

// Those that CUDA's own library lacks, by their names in runtime/special_formulas.h.
constexpr auto kSpecial = std::to_array<std::pair<std::string_view, std::string_view>>({{"digamma", "digamma"},
                                                                                        {"erfcx", "scaledErfc"},
                                                                                        {"erfinv", "inverseErf"},
                                                                                        {"i0e", "scaledBessel0"},
                                                                                        {"i1e", "scaledBessel1"},
                                                                                        {"igamma", "lowerGamma"},
                                                                                        {"igammac", "upperGamma"},
                                                                                        {"ndtri", "normalQuantile"},
                                                                                        {"zeta", "zeta"}});
constexpr std::string_view kSpecialPrefix = "taper::rt::";

std::string call(const ScalarGraph& graph, const Scalar& scalar) {
  const LibraryFunction& function = LibraryFunction::at(scalar.payload);
  const auto* special = std::ranges::find(kSpecial, function.name, &decltype(kSpecial)::value_type::first);
  const auto [a, b, needed] = scalar.operands;
  const std::string text = fmt::format("{}{}({}{})", special == kSpecial.end() ? "" : kSpecialPrefix,
                                       special == kSpecial.end() ? function.name : special->second, operand(graph, a),
                                       function.unary ? "" : ", " + operand(graph, b));
  return graph[needed].op == ScalarOp::Constant ? text : fmt::format("{} ? {} : 0", operand(graph, needed), text);
}

// With {0}, {1} and {2} for the operands, {3} for the result's type, and {4} for the type in which it wraps.
std::string_view patternOf(ScalarOp op, bool wraps) {
  switch (op) {
    case ScalarOp::Add: return wraps ? "{4}({0}) + {4}({1})" : "{0} + {1}";
    case ScalarOp::Subtract: return wraps ? "{4}({0}) - {4}({1})" : "{0} - {1}";
    case ScalarOp::Multiply: return wraps ? "{4}({0}) * {4}({1})" : "{0} * {1}";
    case ScalarOp::Negate: return wraps ? "0 - {4}({0})" : "-({0})";
    case ScalarOp::Divide: return "{0} / {1}";
    case ScalarOp::Abs: return "fabs({0})";
    case ScalarOp::Sqrt: return "sqrt({0})";
    case ScalarOp::Floor: return "floor({0})";
    case ScalarOp::Ceil: return "ceil({0})";
    case ScalarOp::Truncate: return "trunc({0})";
    case ScalarOp::RoundEven: return "rint({0})";
    case ScalarOp::CopySign: return "copysign({0}, {1})";
    case ScalarOp::MultiplyAdd: return "fma({0}, {1}, {2})";
    case ScalarOp::Scale: return "scale({0}, {1})";
    case ScalarOp::Less: return "{0} < {1}";
    case ScalarOp::LessEqual: return "{0} <= {1}";
    case ScalarOp::Equal: return "{0} == {1}";
    case ScalarOp::NotEqual: return "{0} != {1}";
    case ScalarOp::And: return "{0} & {1}";
    case ScalarOp::Or: return "{0} | {1}";
    case ScalarOp::Xor: return "{0} ^ {1}";
    case ScalarOp::ShiftLeft: return "{4}({0}) << {1}";
    case ScalarOp::ShiftRight: return "{0} >> {1}";
    case ScalarOp::Select: return "{0} ? {1} : {2}";
    case ScalarOp::Convert: return "convert<{3}>({0})";
    case ScalarOp::Reinterpret: return "reinterpret<{3}>({0})";
    default: throw std::logic_error(fmt::format("'{}' is not a computation", nameOf(op)));
  }
}

}  // namespace

std::string constant(const rt::Value& number, DType type) {
  std::int64_t bits = 0;
  rt::storeElement(reinterpret_cast<std::byte*>(&bits), type, number);
  const rt::Value exact = rt::loadElement(reinterpret_cast<const std::byte*>(&bits), type);
  if (type == DType::Bool) return bits != 0 ? "true" : "false";
  if (!rt::isFloating(type) && exact.asInt() != INT64_MIN)
    return fmt::format("{}({})", rt::nameOf(type), exact.asInt());
  if (!rt::isFloating(type) || rt::sizeOf(type) == 2 || !std::isfinite(exact.asFloat()))
    return fmt::format("reinterpret<{}>({:#x}ULL)", rt::nameOf(type), static_cast<std::uint64_t>(bits));
  std::string digits = type == DType::Float32 ? fmt::format("{}", static_cast<float>(exact.asFloat()))
                                              : fmt::format("{}", exact.asFloat());
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return type == DType::Float32 ? digits + "F" : digits;
}

std::string operand(const ScalarGraph& graph, ScalarId id) {
  if (id == kNoScalar) return "";
  return graph[id].op == ScalarOp::Constant ? constant(graph.constantValue(id), graph[id].type)
                                            : fmt::format("v{}", id);
}

std::string expression(const ScalarGraph& graph, ScalarId id) {
  const Scalar& scalar = graph[id];
  if (scalar.op == ScalarOp::Call) return call(graph, scalar);
  const auto [a, b, c] = scalar.operands;
  return fmt::format(fmt::runtime(patternOf(scalar.op, !rt::isFloating(scalar.type))), operand(graph, a),
                     operand(graph, b), operand(graph, c), rt::nameOf(scalar.type),
                     scalar.type == DType::Int64 ? "uint64" : "uint32");
}

std::string includesFor(std::string_view source) {
  return source.find(kSpecialPrefix) == std::string_view::npos ? "" : "#include \"runtime/cuda/kernels/special.cuh\"\n";
}

std::string function(std::string_view name, const TensorRule& rule, DType compute) {
  ScalarGraph graph;
  std::array<ScalarId, 3> parameters{};
  for (ScalarId id = 0; id < std::ssize(parameters); ++id)
    parameters[id] = graph.add({.op = ScalarOp::Parameter, .type = compute, .payload = id});
  const ScalarId result = rule.in(compute).build(graph, parameters);
  std::string text = fmt::format("inline {0} {1}({2} v0, {2} v1, {2} v2 = 0) {{\n", rt::nameOf(graph[result].type),
                                 name, rt::nameOf(compute));
  for (ScalarId id = parameters.size(); id <= result; ++id) {
    if (graph[id].op != ScalarOp::Constant)
      text += fmt::format("  const {} v{} = {};\n", rt::nameOf(graph[id].type), id, expression(graph, id));
  }
  return text + fmt::format("  return {};\n}}\n", operand(graph, result));
}

rt::cuda::Formula formulaOf(const TensorRule& rule, DType compute) {
  thread_local std::map<std::pair<const TensorRule*, DType>, std::string> texts;
  std::string& text = texts[{&rule, compute}];
  if (text.empty()) text = function("formula", rule, compute), text.insert(0, includesFor(text));
  return {compute, text};
}

}  // namespace taper::ir::cuda
