#include "interpreter/register_set.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace taper::interpreter {
namespace {

TEST(RegisterSet, LeavesOutConstantsAndNoRegister) {
  EXPECT_TRUE(RegisterSet::of(~0).empty());
  EXPECT_TRUE(RegisterSet::of(kNoRegister).empty());
  EXPECT_FALSE(RegisterSet::of(0).contains(~0));
}

TEST(RegisterSet, AgreesWithAnOrderedSet) {
  struct Both {
    RegisterSet ours;
    std::set<Register> expected;
  };
  std::mt19937 random(1);
  for (const Register limit : {50, 300, 5000, kNoRegister}) {
    std::vector<Both> sets(8);
    for (int step = 0; step < 2000; ++step) {
      Both& changed = sets[random() % sets.size()];
      const auto one = static_cast<Register>(random() % limit);
      const Both other = random() % 4 == 0 ? sets[random() % sets.size()] : Both{RegisterSet::of(one), {one}};
      ASSERT_EQ(changed.ours == other.ours, changed.expected == other.expected);
      if (random() % 4 == 0) {
        changed.ours = changed.ours - other.ours;
        std::erase_if(changed.expected, [&](Register each) { return other.expected.contains(each); });
      } else {
        changed.ours = changed.ours + other.ours;
        changed.expected.insert(other.expected.begin(), other.expected.end());
      }
      ASSERT_TRUE(std::ranges::equal(changed.ours, changed.expected));
      ASSERT_EQ(changed.ours.contains(one), changed.expected.contains(one));
    }
  }
}

}  // namespace
}  // namespace taper::interpreter
