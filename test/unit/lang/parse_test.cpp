#include "lang/parse.h"

#include <gtest/gtest.h>

namespace taper::lang {
namespace {

struct Parsed {
  explicit Parsed(std::string_view text) : file("t.ts", text), tree(parse(file, diagnostics)) {}

  const Expr& value() const { return *tree.body.at(0)->cast<Evaluate>().value; }

  SourceFile file;
  Diagnostics diagnostics;
  Tree tree;
};

TEST(Parse, AcceptsTheRareCornersOfTheGrammar) {
  for (const char* text : {
           "async def f[T: int, *U, **V](a, /, b=1, *c: *U, d, **e) -> T:\n  await a\n  async with a as b, c: pass\n",
           "with (a as b, c as d,): pass\n",
           "with (a, b) as c: pass\n",
           "try: pass\nexcept* A: pass\nelse: pass\nfinally: pass\n",
           "match x, *y:\n  case [1, *_] | {'k': -1 + 2j, **r} | A.B(c, d=None) as z if z: pass\n",
           "match(x)\nmatch = case = type = 1\n",
           "type X[T] = list[T]\n",
           "f'{a!r:>{w}} {b=} {f\"{'c'}\"} {{}} {x:=5}'\n",
           "x[a:b, ::c, *d], [*e, f] = lambda *, k=1: (yield), 1if x else 0x_F\n",
           "from ... import (a as b, c,)\n",
           "x = [y async for y in z if a if b]; del x, (y, z[0])\n",
       }) {
    EXPECT_EQ(Parsed(text).diagnostics.render(), "") << text;
  }
}

TEST(Parse, PowerBindsTighterThanMinus) {
  const Parsed parsed("-2 ** -3");
  const auto& power = parsed.value().cast<Unary>().operand->cast<Binary>();
  EXPECT_EQ(power.left->cast<Literal>().integer, 2);
  EXPECT_EQ(power.right->cast<Literal>().integer, -3);
}

TEST(Parse, KnowsTheEdgesOfInt) {
  EXPECT_EQ(Parsed("-9223372036854775808").value().cast<Literal>().integer, INT64_MIN);
  EXPECT_EQ(Parsed("9223372036854775808").value().cast<Literal>().type, LiteralKind::HugeInt);
}

TEST(Parse, DecodesAndJoinsStrings) {
  EXPECT_EQ(Parsed(R"('\x41\101\u00e9\q' r'\n' """a"b""")").value().cast<Literal>().text, "AA\u00e9\\q\\na\"b");
}

TEST(Parse, ReadsFilesAsEditorsSaveThem) {
  EXPECT_EQ(Parsed("\xEF\xBB\xBFif a:\r\n\tb\r\n\r\nc").tree.body.size(), 2);
  EXPECT_EQ(Parsed("# coding: latin-1\n'\xE9'").value().cast<Literal>().text, "\u00e9");
  EXPECT_EQ(Parsed("'\xE9'").diagnostics.all().at(0).text, "byte 0xe9 is not valid UTF-8");
}

TEST(Parse, ReportsEachBrokenStatementOnce) {
  const Parsed parsed("a = = 1\nif b c:\n  d = $\nelse:\n  e\nf(1\ndef g(): pass\n");
  EXPECT_EQ(parsed.diagnostics.all().size(), 4);
  EXPECT_EQ(parsed.tree.body.size(), 1);
}

TEST(Parse, CountsColumnsInCodePoints) {
  EXPECT_EQ(Parsed("\u00e9 = f() = 1\n").diagnostics.render(),
            "t.ts:1:5: error: cannot assign to a function call\n"
            "    1 | \u00e9 = f() = 1\n"
            "      |     ^~~\n");
}

TEST(Parse, RefusesNestingPastItsLimits) {
  EXPECT_EQ(Parsed(std::string(100000, '(')).diagnostics.all().size(), 1);
  EXPECT_EQ(Parsed(std::string(100000, '-') + "x").diagnostics.all().size(), 1);
}

}  // namespace
}  // namespace taper::lang
