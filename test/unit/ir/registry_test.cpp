#include <gtest/gtest.h>

#include "ir/op.h"
#include "ir/signature.h"

namespace taper::ir {
namespace {

TEST(Registry, EveryPrimitiveHasAKernelAndASignatureThatParses) {
  for (const OpDef& each : registry().all()) {
    if (each.form != Form::Primitive) continue;
    EXPECT_NE(each.kernel, nullptr) << each.signature;
    EXPECT_NO_THROW(signatureOf(each)) << each.signature;
  }
}

TEST(Registry, EachFormIsFoundByItsEnumerator) {
  for (auto form = static_cast<int>(Form::Constant); form <= static_cast<int>(Form::Unreachable); ++form) {
    EXPECT_EQ(op(static_cast<Form>(form)).form, static_cast<Form>(form));
  }
}

TEST(Registry, AnIntOperandMayBeABoolButAnIntResultIsNot) {
  const Signature& signature = signatureOf(op("int.add"));
  EXPECT_EQ(signature.operand(0).bound(true).toString(), "bool | int");
  EXPECT_EQ(signature.result.bound(false).toString(), "int");
}

}  // namespace
}  // namespace taper::ir
