#include <gtest/gtest.h>

#include <map>
#include <random>

#include "runtime/compare.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::rt {
namespace {

TEST(List, WidensWithoutChangingItsItems) {
  const Ref<List> list = List::make(std::array{Value::ofInt(1), Value::ofInt(2)});
  list->append(Value::ofFloat(2.5));
  list->set(0, Value::ofBool(true));
  list->insert(1, Str::make("a"));
  EXPECT_EQ(repr(list), "[True, 'a', 2, 2.5]");
}

TEST(List, FreesALongChainWithoutRecursing) {
  const Ref<Str> innermost = Str::make("leaf");
  Value chain = innermost;
  for (int depth = 0; depth < 1'000'000; ++depth) chain = List::make({&chain, 1});
  EXPECT_THROW(repr(chain), Error);
  chain.clear();
  EXPECT_EQ(innermost->references, 1);
}

TEST(Dict, AgreesWithAnOrderedMapUnderRandomEdits) {
  const Ref<Dict> dict = Dict::make();
  std::map<std::int64_t, std::int64_t> insertedAt;
  std::mt19937 random(1);
  for (std::int64_t step = 0; step < 20000; ++step) {
    const auto key = static_cast<std::int64_t>(random() % 300) << 20U;
    if (random() % 3 == 0) {
      EXPECT_EQ(dict->erase(Value::ofInt(key)).isBound(), insertedAt.erase(key) == 1);
    } else {
      dict->set(Value::ofInt(key), Value::ofInt(insertedAt.emplace(key, step).first->second));
    }
  }
  ASSERT_EQ(dict->size(), insertedAt.size());
  std::int64_t previous = -1;
  for (const Dict::Entry& entry : dict->entries()) {
    if (!entry.key.isBound()) continue;
    EXPECT_EQ(entry.value.asInt(), insertedAt.at(entry.key.asInt()));
    EXPECT_LT(std::exchange(previous, entry.value.asInt()), entry.value.asInt());
  }
}

TEST(Hash, EqualNumbersHashAlike) {
  for (const std::int64_t number :
       {std::int64_t{0}, std::int64_t{-1}, std::int64_t{12345}, std::int64_t{1} << 62, INT64_MIN}) {
    EXPECT_EQ(hashOf(Value::ofInt(number)), hashOf(Value::ofFloat(static_cast<double>(number)))) << number;
  }
}

}  // namespace
}  // namespace taper::rt
