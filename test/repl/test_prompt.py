"""The prompt, through a real pseudo-terminal. Usage: TAPER=build/bin/taper python3 test/repl/test_prompt.py [TEST]"""

import os
import resource
import signal
import tempfile
import termios
import unittest
from pathlib import Path

from terminal import CTRL_C, CTRL_D, CTRL_R, CTRL_U, CTRL_W, LEFT, TAB, UP, Terminal

TAPER = os.path.abspath(os.environ["TAPER"])
ESCAPE = "\x1b["


class PromptTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.start()

    def launch(self, *arguments: str, **settings: str) -> None:
        usual = {"HOME": str(self.folder), "TERM": "xterm", "NO_COLOR": "1"}
        self.terminal = Terminal([TAPER, *arguments], str(self.folder), usual | settings)
        self.addCleanup(self.terminal.close)

    def start(self, *arguments: str, **settings: str) -> str:
        self.launch(*arguments, **settings)
        return self.terminal.answer()

    def enter(self, *lines: str) -> str:
        return self.terminal.enter(*lines)

    def define(self, *lines: str) -> None:
        self.assertEqual(self.enter(*lines), "")
        self.assertEqual(self.terminal.prompt, ">>> ")

    def prints(self, line: str, expected: str) -> None:
        self.assertEqual(self.enter(line), expected + "\n")

    def interrupt(self) -> str:
        self.terminal.press(CTRL_C)
        shown = self.terminal.expect("KeyboardInterrupt\n")
        self.terminal.answer()
        self.assertEqual(self.terminal.prompt, ">>> ")
        return shown

    def leave(self) -> None:
        self.terminal.press(CTRL_D)
        self.terminal.finish()
        self.assertEqual(self.terminal.status, 0)


class Echo(PromptTest):
    def test_shows_the_repr_of_anything_but_none(self) -> None:
        self.prints("1 + 2", "3")
        self.prints("'é\\n'", "'é\\n'")
        self.prints("[1.0, None, {'a': (b'x',)}]", "[1.0, None, {'a': (b'x',)}]")
        self.prints("print('bare')", "bare")
        self.prints("1; 2", "1\n2")
        self.define("None", "x = 5", "", "   ", "# A comment.", "{}.get(1)")

    def test_shows_expressions_in_blocks_but_not_in_definitions(self) -> None:
        self.assertEqual(self.enter("for i in range(2):", "    i * 10", ""), "0\n10\n")
        self.define("def f():", "    1", "", "f()", "class C:", "    2", "")

    def test_underscore_is_the_last_value_shown(self) -> None:
        self.assertIn("'_'", self.enter("_"))
        self.prints("6 * 7", "42")
        self.define("None", "x = 1")
        self.prints("str(_)", "'42'")
        self.prints("_ + '!'", "'42!'")

    def test_an_assigned_underscore_hides_the_last_value_shown(self) -> None:
        self.define("_ = 'mine'")
        self.prints("6 * 7", "42")
        self.prints("_ + '!'", "'mine!'")
        self.prints("_ + '?'", "'mine?'")
        self.define("del _")
        self.prints("_ * 2", "'mine?mine?'")

    def test_a_program_reads_the_terminal_too(self) -> None:
        self.terminal.press("name = input('Who' + '? ')\n")
        self.terminal.expect(r"Who\? ")
        self.define("Ada")
        self.prints("name", "'Ada'")

    def test_output_with_no_line_end_survives_the_prompt(self) -> None:
        self.terminal.press("print(6 * 7, end='')\n")
        self.terminal.expect("\n42>>> ")


class Blocks(PromptTest):
    def test_an_empty_line_ends_one(self) -> None:
        self.assertEqual(self.enter("if 1 > 2:", "    print('no')", "else:", "    print('yes')"), "")
        self.assertEqual(self.terminal.prompt, "... ")
        self.prints("", "yes")

    def test_brackets_strings_and_backslashes_continue_a_line(self) -> None:
        self.assertEqual(self.enter("[1,", "", "2]"), "[1, 2]\n")
        self.assertEqual(self.enter("'''a:", "", "b'''"), "'a:\\n\\nb'\n")
        self.assertEqual(self.enter("1 + \\", "2"), "3\n")

    def test_a_decorator_waits_for_its_definition(self) -> None:
        self.define("from dataclasses import dataclass", "@dataclass", "class P:", "    x: int", "")
        self.prints("P(1)", "P(x=1)")

    def test_a_header_with_no_body_is_an_error(self) -> None:
        self.assertIn("error:", self.enter("def f():", ""))
        self.prints("1", "1")


class Pasting(PromptTest):
    def paste(self, text: str, result: str) -> None:
        self.terminal.press(text + "print('pasted'.upper())\n")
        self.assertNotIn("error", self.terminal.expect("PASTED\n"))
        self.terminal.answer()
        self.prints("result", result)

    def test_blank_lines_do_not_end_a_block(self) -> None:
        self.paste(
            "class Stack:\n    items = [1]\n\n    def top(self):\n        last = self.items[-1]\n\n\n"
            "        return last\n\ndef twice(x):\n    return 2 * x\n"
            "result = twice(Stack().top())\n",
            "2",
        )

    def test_tabs_are_kept_and_complete_nothing(self) -> None:
        self.paste(
            "def f():\n\tif True:\n\t\tpri\t= '''a\tb\n\tc'''\n\n\treturn pri\n" "result = f()\n",
            "'a\\tb\\n\\tc'",
        )

    def test_a_long_paste_loses_nothing(self) -> None:
        body = "".join(f"    total += {number}  # One of many lines.\n\n" for number in range(400))
        self.paste(f"def f():\n    total = 0\n{body}    return total\nresult = f()\n", "79800")


class Completion(PromptTest):
    def completed(self, start: str, rest: str) -> None:
        self.terminal.press(start + TAB)
        self.terminal.expect(rest + r"\Z")

    def test_names(self) -> None:
        self.define("velocity = 3", "größe = 4")
        for start, rest, more, value in [
            ("1 + velo", "city", "", "4"),
            ("grö", "ße", "", "4"),
            ("divm", "od", "(7, 2)", "(3, 1)"),
        ]:
            self.completed(start, rest)
            self.prints(more, value)

    def test_attributes_of_objects_and_modules(self) -> None:
        self.define("import math", "class Box:", "    def __init__(self):", "        self.label = 'a'", "", "b = Box()")
        self.completed("b.la", "bel")
        self.completed(".upp", "er")
        self.prints("()", "'A'")
        self.completed("math.facto", "rial")
        self.prints("(4)", "24")

    def test_attributes_of_literals_items_and_results(self) -> None:
        self.define("words = ['a']")
        for start in ["'a'.upp", "words[0].upp", "str(words[0]).upp"]:
            self.completed(start, "er")
            self.prints("()", "'A'")

    def test_lists_the_choices_after_their_common_start(self) -> None:
        self.define("speed_low, speed_high = 1, 2")
        self.completed("spe", "ed_")
        self.terminal.press(TAB)
        self.terminal.expect(r"\nspeed_high +speed_low *\n.*>>> speed_")
        self.prints("low", "1")

    def test_modules_commands_and_files(self) -> None:
        (self.folder / "shapes.ts").write_text("sides = 4\n")
        self.completed("import itert", "ools")
        self.define("")
        self.completed("from math import facto", "rial")
        self.define("")
        self.completed(":lo", "ad")
        self.completed(" sha", r"pes\.ts")
        self.define("")
        self.prints("sides", "4")

    def test_indents_at_the_start_of_a_line(self) -> None:
        self.enter("if True:", "    x = 1")
        self.completed("", r"(    |\x1b\[9G)")
        self.assertEqual(self.enter("x + 1", ""), "2\n")


class Editing(PromptTest):
    def test_keys(self) -> None:
        self.prints(f"13{LEFT}2", "123")
        self.prints(f"wrong{CTRL_U}1 + wrong{CTRL_W}2", "3")
        self.prints("'aé\x7fb'", "'ab'")

    def test_editing_goes_on_after_a_shell_has_had_the_terminal(self) -> None:
        self.terminal.press("13")
        self.terminal.expect("13")
        modes = termios.tcgetattr(self.terminal.device)
        modes[3] |= termios.ICANON | termios.ECHO
        termios.tcsetattr(self.terminal.device, termios.TCSANOW, modes)
        for number in [signal.SIGWINCH, signal.SIGCONT]:
            os.kill(self.terminal.process, number)
        self.terminal.expect(">>> 13")
        self.prints(LEFT + "2", "123")

    def test_history_is_kept_between_runs(self) -> None:
        self.start(TAPER_HISTORY="chosen")
        self.enter("'é b' * 2", "40 + 2", "")
        self.leave()
        self.assertTrue((self.folder / "chosen").exists())
        self.start(TAPER_HISTORY="chosen")
        self.prints(UP + UP, "'é bé b'")
        self.terminal.press(CTRL_R + "40\n")
        self.terminal.expect("\n42\n")

    def test_history_is_shared_by_two_prompts_and_survives_a_kill(self) -> None:
        first = self.terminal
        self.start()
        first.enter("1 + 1")
        self.enter("2 + 2")
        self.start()
        self.prints(UP + UP, "2")
        self.assertTrue((self.folder / ".local/state/taper/history").exists())

    def test_history_follows_a_link(self) -> None:
        (self.folder / "target").touch()
        (self.folder / "link").symlink_to("target")
        self.start(TAPER_HISTORY="link")
        self.enter("12345")
        self.assertIn("12345", (self.folder / "target").read_text())

    def test_history_is_not_cut_short_by_a_failed_write(self) -> None:
        self.start(TAPER_HISTORY="chosen")
        self.enter("'first' * 2", "'second' * 2")
        whole = (self.folder / "chosen").read_bytes()
        resource.prlimit(self.terminal.process, resource.RLIMIT_FSIZE, (20, 20))
        self.prints("1 + 1", "2")
        self.assertEqual((self.folder / "chosen").read_bytes(), whole)

    def test_history_that_cannot_be_kept_is_no_error(self) -> None:
        (self.folder / "file").touch()
        for path in ["", "file/history", "."]:
            self.start(TAPER_HISTORY=path)
            self.prints("1 + 1", "2")
            self.prints(UP, "2")


class Redefinition(PromptTest):
    def test_earlier_callers_see_a_new_function(self) -> None:
        self.define("def f(x: int) -> int: return x + 1", "", "def g(x): return f(x) * 2", "", "kept = [g, f]")
        self.prints("g(1)", "4")
        self.define("def f(x): return str(x)", "")
        self.prints("g(1), kept[0](1), kept[1](1)", "('11', '11', 2)")

    def test_a_caller_may_come_first(self) -> None:
        self.define("def g(): return later()", "")
        self.assertIn("later", self.enter("g()"))
        self.define("def later(): return 1", "")
        self.prints("g()", "1")

    def test_old_objects_keep_their_class(self) -> None:
        self.define("class C:", "    def f(self): return 1", "", "def make(): return C()", "", "old = make()")
        self.define("class C:", "    def f(self): return 'new'", "")
        self.prints("old.f(), make().f(), isinstance(old, C)", "(1, 'new', False)")

    def test_a_variable_may_change_type(self) -> None:
        self.define("x = 2", "def double(): return x * 2", "")
        self.prints("double()", "4")
        self.define("x = 'ab'")
        self.prints("double()", "'abab'")
        self.define("x = []", "x.append(1)", "x.append('a')")
        self.prints("double()", "[1, 'a', 1, 'a']")

    def test_a_name_may_change_kind(self) -> None:
        self.define("def f(): return 1", "", "def g(): return f()", "", "f = lambda: 2")
        self.prints("g()", "2")
        self.define("def f(): return 3", "")
        self.prints("g()", "3")
        self.define("del f")
        self.assertIn("'f'", self.enter("g()"))

    def test_a_suspended_generator_goes_on(self) -> None:
        self.define("def count():", "    yield 1", "    yield 2", "", "numbers = count()")
        self.prints("next(numbers)", "1")
        self.define("count = None")
        self.prints("next(numbers)", "2")


class Recovery(PromptTest):
    def setUp(self) -> None:
        super().setUp()
        self.define("kept = [1]", "def f(): return kept", "")

    def test_errors_keep_the_state(self) -> None:
        for line, message in [
            ("kept = = 2", "error:"),
            ("kept = 'a' + 1", "error: unsupported operand"),
            ("kept = kpet", "kept"),
            ("kept = 1 // 0", "ZeroDivisionError"),
            ("import missing as f", "no module named 'missing'"),
            ("  kept = 2", "indent"),
        ]:
            self.assertIn(message, self.enter(line))
            self.prints("f()", "[1]")

    def test_what_ran_before_an_exception_stays_done(self) -> None:
        self.assertIn("IndexError", self.enter("a = 1; kept.append(2); b = kept[9]"))
        self.prints("a, f()", "(1, [1, 2])")
        self.assertIn("'b'", self.enter("b"))

    def test_an_import_that_failed_can_be_mended(self) -> None:
        self.define("def later():", "    import draft", "    return draft.n", "")
        self.assertIn("no module named", self.enter("import draft"))
        for text, message in [("n = = 1", "error:"), ("n = nope", "'nope'"), ("n = 1 // 0", "ZeroDivisionError")]:
            (self.folder / "draft.ts").write_text(text)
            self.assertIn(message, self.enter("import draft"))
            self.assertIn(message, self.enter("later()"))
        (self.folder / "draft.ts").write_text("n = 4\nprint('started')")
        self.prints("import draft; draft.n, later()", "started\n(4, 4)")
        self.define("import draft")

    def test_runaway_recursion(self) -> None:
        self.assertIn("RecursionError", self.enter("def down(n): return down(n + 1) + 1", "", "down(0)"))
        self.prints("f()", "[1]")

    def test_ctrl_c_abandons_a_line(self) -> None:
        self.terminal.press("kept = 22")
        self.terminal.expect("22")
        for _ in range(50):
            self.interrupt()
        self.prints("f()", "[1]")

    def test_ctrl_c_abandons_a_search(self) -> None:
        self.terminal.press(CTRL_R)
        self.terminal.expect("bck:")
        self.interrupt()
        self.prints("f()", "[1]")

    def test_ctrl_c_abandons_a_block(self) -> None:
        self.enter("def f():", "    return 2")
        self.interrupt()
        self.prints("f()", "[1]")

    def test_ctrl_c_stops_what_is_running(self) -> None:
        self.define("import itertools, time")
        for statement in ["while True: pass", "time.sleep(1000)", "input()", "sum(0 for _ in itertools.count())"]:
            self.enter("try:", "    print('started')", "    " + statement, "finally:", "    kept[0] += 1")
            self.terminal.press("\n")
            self.terminal.expect("started\n")
            self.assertIn("Traceback", self.interrupt())
        self.prints("f()", "[5]")

    def test_ctrl_d_ends_a_block_before_it_ends_the_prompt(self) -> None:
        self.enter("if True:", "    kept = 2")
        self.terminal.press(CTRL_D)
        self.terminal.answer()
        self.prints("f()", "2")
        self.leave()


class Leaving(PromptTest):
    def test_ctrl_d_succeeds_even_after_an_error(self) -> None:
        self.enter("1 // 0")
        self.leave()

    def test_other_ways(self) -> None:
        for line, status in [(":quit", 0), ("exit()", 0), ("quit()", 0), ("import sys; sys.exit(3)", 3)]:
            self.start()
            self.terminal.press(line + "\n")
            self.terminal.finish()
            self.assertEqual(self.terminal.status, status)


class Commands(PromptTest):
    def test_type_runs_nothing(self) -> None:
        self.define("items = [1, 2]", "def half(x: int): return x / 2", "")
        self.prints(":type items", "list[int]")
        self.prints(":type items.pop()", "int")
        self.prints(":type half", "def half(x: int) -> float")
        self.assertIn("error:", self.enter(":type items = 1"))
        self.prints("items", "[1, 2]")

    def test_ir(self) -> None:
        self.define("def square(x: int): return x * x", "", "def add(a, b): return a + b", "")
        self.assertRegex(self.enter(":ir square"), r"(?s)^func @square.*int\.mul")
        self.assertIn("float.add", self.enter(":ir add(1.0, 2.0)"))

    def test_time(self) -> None:
        self.assertRegex(self.enter(":time sum(range(1000))"), r"^499500\n[0-9.]+ [mµ]?s\n$")

    def test_load_sees_each_edit(self) -> None:
        for answer in ["1", "2"]:
            (self.folder / "a file.ts").write_text(f"def f():\n    return {answer}\n\n\nf()\n")
            self.define(":load a file.ts")
            self.prints("f()", answer)
        (self.folder / "exits.ts").write_text("raise SystemExit\n")
        self.define(":load exits.ts")
        self.assertIn("cannot read 'missing.ts'", self.enter(":load missing.ts"))

    def test_help_and_mistakes(self) -> None:
        self.assertRegex(self.enter(":help"), "(?s):type EXPR.*:ir FUNCTION.*:time EXPR.*:load FILE.*:help")
        self.assertIn("there is no command ':what'", self.enter(":what"))
        self.prints(":type", "error: usage: :type EXPR")


class AfterAProgram(PromptTest):
    def test_its_names_are_there(self) -> None:
        (self.folder / "main.ts").write_text("import sys\nn = 2\ndef f(x):\n    return n * x\nprint(sys.argv)\n")
        self.assertEqual(self.start("run", "-i", "main.ts", "one"), "['main.ts', 'one']\n")
        self.define("n = 3")
        self.prints("f('a')", "'aaa'")

    def test_even_if_it_raised_or_exited(self) -> None:
        for ending, shown in [("raise ValueError('late')", "ValueError: late"), ("raise SystemExit(3)", "")]:
            (self.folder / "main.ts").write_text(f"n = 2\n{ending}\n")
            self.assertIn(shown, self.start("run", "-i", "main.ts"))
            self.prints("n", "2")
            self.leave()


class Colour(PromptTest):
    def test_only_where_it_is_wanted(self) -> None:
        (self.folder / "wrong.ts").write_text("unknown\n")
        for settings, wanted in [({"NO_COLOR": ""}, True), ({}, False), ({"NO_COLOR": "", "TERM": "dumb"}, False)]:
            self.start(**settings)
            self.assertEqual(ESCAPE in self.enter("unknown"), wanted)
            for command in ["run", "check"]:
                self.launch(command, "wrong.ts", **settings)
                self.assertEqual(ESCAPE in self.terminal.finish(), wanted)


if __name__ == "__main__":
    unittest.main()
