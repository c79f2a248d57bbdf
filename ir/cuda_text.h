// Scalar expressions as CUDA C++, in the terms of runtime/cuda/kernels/prelude.cuh. Scalar number 7 is the variable
// `v7`.
#pragma once

#include <string>

#include "ir/tensor_rule.h"
#include "runtime/cuda/elementwise.h"

namespace taper::ir::cuda {

std::string constant(const rt::Value& number, rt::DType type);

// A constant's value, or any other scalar's variable.
std::string operand(const ScalarGraph& graph, ScalarId id);

// What computes a scalar from its operands. It must not be one of the fuser's own.
std::string expression(const ScalarGraph& graph, ScalarId id);

// The lines that source must start with, after the prelude, if it calls the special functions.
std::string includesFor(std::string_view source);

// A rule's formula as the definition of a function. It takes three parameters, and uses as many as the rule has
// operands.
std::string function(std::string_view name, const TensorRule& rule, rt::DType compute);

// The text lives as long as the thread.
rt::cuda::Formula formulaOf(const TensorRule& rule, rt::DType compute);

}  // namespace taper::ir::cuda
