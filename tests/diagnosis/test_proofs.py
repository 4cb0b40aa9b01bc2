"""A cause is what a run has proven. Anything else is only also seen."""

import pytest
from harness import needs

HASH = """\
#include <cstdio>
int main() {
  int n, kinds = 0;
  TYPE seen[9];
  char word[99];
  if (scanf("%d", &n) != 1) return 1;
  for (int i = 1; i < n && scanf("%s", word) == 1; i++) {
    TYPE hash = 0;
    for (char *c = word; *c; c++) hash = hash * 131 + *c;
    bool old = false;
    for (int k = 0; k < kinds; k++) old |= seen[k] == hash;
    if (!old) seen[kinds++] = hash;
  }
  printf("%d\\n", kinds);
}
"""
WORDS = {"1.in": "3\nabcdefghijklmnop\nabcdefghijklmnop\nzyxwvutsrqponmlk\n", "1.out": "2\n"}


def result_of(cli, files, name, source):
    cli.write(files, "p")
    cli.write({name: source})
    return cli.result("p", name)


@needs("g++")
@pytest.mark.slow
@pytest.mark.parametrize("kind", ["long long", "int"])
def test_a_hash_that_wraps_is_only_also_seen(cli, kind):
    result = result_of(cli, WORDS, "a.cpp", HASH.replace("TYPE", kind))
    assert not result.get("cause")
    assert result["notes"] == ["Also seen: an overflow at a.cpp:9; wider types give the same output."]


@needs("gcc")
@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "kind", "line"),
    [
        ('int h = n * n;\nint a[2] = {0};\nprintf("%d", a[n % 7] + !h);', "index", 4),
        ('short k = n / 10;\nprintf("%lld", (long long)(k * k * k));', "overflow", 3),
    ],
)
def test_what_an_overflow_hides_or_what_cannot_be_widened_is_the_cause(cli, body, kind, line):
    source = f'#include <stdio.h>\nint main() {{ int n; scanf("%d", &n); {body} }}\n'
    cause = result_of(cli, {"1.in": "100000\n", "1.out": "1000000000000\n"}, "a.c", source)["cause"]
    assert (cause["kind"], cause["line"]) == (kind, line)


@needs("g++")
@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("int main() {\nint a, b = 1;\nstd::cin >> a >> b;\nstd::cout << a % b; }", 3),
        ("int f(int a, int b) { return a % b; }\nint main() { long a, b; std::cin >> a >> b; std::cout << f(a, b); }", 2),
        ('int main() {\nint a, b;\nscanf("%d %d", &a, &b);\nprintf("%d", a % b); }', 3),
    ],
)  # fmt: skip
def test_a_value_that_does_not_fit_its_int(cli, body, line):
    case = {"1.in": "10000000000 7\n", "1.out": "4\n"}
    cause = result_of(cli, case, "a.cpp", f"#include <iostream>\n{body}\n")["cause"]
    assert cause["line"] == line and "10000000000 does not fit in int" in cause["message"]


def test_equal_numbers_get_the_advice_of_a_checker(cli):
    result = result_of(cli, {"1.in": "7\n", "1.out": "7.000000000000\n"}, "a.py", "print(float(input()))")
    assert "--checker float:1e-6" in result["notes"][0]
    assert cli.verdict("p", "a.py", "--checker", "float:1e-6") == "AC"


@needs("g++")
@pytest.mark.slow
@pytest.mark.parametrize(("name", "declared"), [("link", "int link[2];"), ("y1", "long y1;")])
def test_a_name_that_the_system_has_taken(cli, name, declared):
    source = f"#include <csignal>\n#include <cmath>\n{declared}\nint main() {{}}\n"
    message = result_of(cli, WORDS, "a.cpp", source)["message"]
    assert message.startswith(f"This system's headers already declare '{name}'; rename yours.\n")


def test_a_function_that_prints_where_it_should_return(cli):
    files = {"problem.yaml": "driver: expression\n", "cases/1.in": "total([1, 2])\n", "cases/1.out": "3\n"}
    source = "def total(items):\n    print(sum(items))\n\ndef other():\n    print()\n"
    cause = result_of(cli, files, "hw.py", source)["cause"]
    assert (cause["line"], cause["message"]) == (2, "total() prints the answer, and should return it.")
    assert not result_of(cli, files, "hw.py", source.replace("sum", "len")).get("cause")


def test_a_prompt_that_is_allowed_is_not_blamed(cli):
    files = {"problem.yaml": "prompts: true\n", "cases/1.in": "4\n", "cases/1.out": "8\n"}
    source = 'n = int(input("Number: "))\nprint("Twice that is", 2 * n)\n'
    cause = result_of(cli, files, "a.py", source)["cause"]
    assert cause["line"] == 2 and "'Twice that is'" in cause["message"]


@needs("javac")
@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "given", "kind"),
    [
        ("new Scanner(System.in).nextInt()", "1\n2\n", "readers"),
        ("Integer.parseInt(new BufferedReader(new InputStreamReader(System.in)).readLine())", "1\n2\n", "readers"),
        ("new Scanner(System.in).nextInt()", "1\n", "exception"),
    ],
)  # fmt: skip
def test_a_second_reader(cli, read, given, kind):
    source = f"""import java.io.*; import java.util.*; public class Two {{
        static int read() throws IOException {{ return {read}; }}
        public static void main(String[] a) throws IOException {{ System.out.println(read() + read()); }} }}"""
    cause = result_of(cli, {"1.in": given, "1.out": "3\n"}, "Two.java", source)["cause"]
    assert (cause["kind"], cause["line"]) == (kind, 2)
