"""The page, in headless Chromium."""

from fractions import Fraction

import pytest
from harness import SUM_CASES, eventually, needs
from selenium.webdriver import ActionChains, Keys

from judge.model.cause import Cause
from judge.model.marks import Assignment
from judge.model.results import CaseResult, Change, Evidence, GroupResult
from judge.model.verdict import Verdict
from judge.report.html_page import render_html
from judge.report.page_data import address

pytestmark = [pytest.mark.slow, needs("chromium"), needs("chromedriver")]


@pytest.fixture
def page(browser, graded_class):
    browser.open(graded_class.folder / "out.html")
    yield browser
    assert browser.complaints() == []


@pytest.fixture
def show(browser, tmp_path):
    def show(batch, fragment=""):
        (tmp_path / "page.html").write_bytes(render_html(batch))
        browser.open(tmp_path / "page.html", fragment)
        return browser

    yield show
    assert browser.complaints() == []


def authors(page):
    return page.each("#matrix tbody tr:not([hidden]) th")


def open_solution(page, selector, path):
    page.find(selector).click()
    eventually(lambda: page.each("dialog[open] h2") == [path], 10)


def test_matrix(page):
    assert page.table("#matrix") == [
        ["Student", "Total of 200", "add of 100", "echo of 100"],
        ["endless", "0", "TLE 0", "missing"],
        ["right", "200", "AC 100", "AC 100"],
        ["twice", "100", "AC 100×2", "missing"],
        ["unbuildable", "100", "CE 0", "AC 100"],
        ["wrong", "0", "WA 0", "WA 0"],
        ["Accepted", "", "2/5", "2/3"],
    ]


def test_sorting_keeps_what_is_missing_last(page):
    echo = page.find("#matrix th:nth-child(4) button")
    echo.click()
    assert authors(page) == ["right", "unbuildable", "wrong", "endless", "twice"]
    echo.click()
    assert authors(page) == ["wrong", "right", "unbuildable", "endless", "twice"]
    page.find("#matrix th button").click()
    assert authors(page) == ["endless", "right", "twice", "unbuildable", "wrong"]


def test_filter(page):
    page.find("#filter").send_keys("WR")
    assert authors(page) == ["wrong"]


def test_a_failure_shows_its_input_and_diff_with_the_spacing(page):
    cell = "#matrix tbody tr:last-child td:last-child a"
    open_solution(page, cell, "class/wrong/echo.py")
    assert page.each(".input") == ["a b"]
    assert page.each(".differs mark", "node.textContent") == [" b", "\tc "]
    signs = page.each(".differs .got [data-sign]", "getComputedStyle(node, '::before').content")
    assert signs == ['"→"', '"·"', '"↵"']
    page.find(".close").click()
    eventually(lambda: "#" not in page.driver.current_url, 10)
    open_solution(page, cell, "class/wrong/echo.py")


def test_every_solution_of_an_author_can_be_reached(page):
    open_solution(page, "#matrix tbody tr:nth-child(3) a", "class/twice/add/second.py")
    open_solution(page, ".listed:not([aria-current]) a", "class/twice/add/first.py")
    page.find(".cases details:not([open]) summary").click()
    eventually(lambda: page.each(".input") == ["1 2", "20 22"], 10)
    assert all("ZeroDivisionError" in text for text in page.each(".stderr"))


def test_the_compilers_words(page):
    open_solution(page, "#matrix .CE", "class/unbuildable/add.py")
    assert "SyntaxError" in page.find("dialog pre").text


def test_plots_put_only_the_endless_solution_past_the_limit(page):
    strip = "#overview tbody tr:first-child .strip"
    past = "node.cx.baseVal.value >= node.parentNode.querySelector('.limit').x1.baseVal.value"
    dots = page.each(f"{strip} circle", f"[node.classList[0], {past}]")
    assert len(dots) == 8 and [verdict for verdict, is_past in dots if is_past] == ["TLE"]
    open_solution(page, f"{strip} circle.TLE", "class/endless/add.py")
    above = "node.cy.baseVal.value <= node.parentNode.querySelector('.limit').getBBox().y + 0.01"
    assert page.each(".plots circle", above) == [True, True, False, False]


def test_it_asks_for_nothing_and_runs_no_other_script(page, graded_class):
    assert [url for url in page.requests() if url != "data:,"] == [
        (graded_class.folder / "out.html").as_uri()
    ]
    page.driver.execute_script(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))"
    )
    assert page.driver.execute_script("return window.ran") is None
    assert "Content Security Policy" in page.complaints()[0]


def test_light_and_dark(page):
    def brightness(scheme):
        page.prefer(scheme)
        return int(page.each("body", r"getComputedStyle(node).backgroundColor.match(/\d+/)[0]")[0])

    assert brightness("dark") < 50 < 200 < brightness("light")


def test_the_page_of_one_run_opens_on_its_failure(cli, browser):
    cli.write(SUM_CASES, "problems/add")
    cli.write({"my.py": "print(3)"})
    cli("run", "add", "my.py", "--html", "out.html", status=1)
    browser.open(cli.folder / "out.html")
    assert browser.table(".diff") == [["line", "expected", "got"], ["≠ 1", "42", "3"]]
    assert browser.find(".diff").is_displayed() and browser.complaints() == []


def test_markup_stays_text(show, batches):
    text = "</script><!--<b id=x>::\"'&amp;##[a]\0\udcff"
    batch = batches.filled_with(text)
    page = show(batch, address(batch.results[0]))
    shown = text.replace("\0\udcff", r"\x00\udcff")
    assert page.each(".stderr") == page.each("td.expected") == [shown]
    assert page.each(".input") == [shown.replace(r"\udcff", "\ufffd")]
    assert page.each("dialog h2") == authors(page) == [shown.replace("##", "##\\")]
    assert page.each("#x") == []


def test_solutions_without_authors_sort_by_figures_and_a_judge_error_has_none(show, batches):
    scored = [batches.result("", name, "WA", score) for name, score in (("a", 9), ("b", 80), ("c", 10))]
    page = show(batches.of((batches.result("", "0", "JE"), *scored)))
    page.find("#solutions th:nth-child(4) button").click()
    assert page.each("#solutions tbody td:nth-child(4)") == ["80/100", "10/100", "9/100", "?"]


def test_many_cases_and_a_failure_without_excerpts(show, batches):
    cases = [CaseResult(str(number), Verdict.WA if number == 900 else Verdict.AC) for number in range(1000)]
    page = show(batches.of((batches.result("", "p", "WA", cases=tuple(cases)),)))
    assert page.each(".cases .row > :first-child")[:2] == ["900", "0"]
    assert "No excerpts" in page.find(".explanation").text
    page.find(".more").click()
    assert len(page.each(".cases .row")) == 1000


def test_an_empty_shard(show, batches):
    assert show(batches.of((), shard=(2, 9))).each("header .muted") == ["shard 2/9"]


def test_a_group_that_was_not_run_has_no_score(show, batches):
    groups = (GroupResult("a", Verdict.WA, 0, 30), GroupResult("b", None, None, 70))
    result = batches.result("", "p", "WA", groups=groups, skipped=1)._replace(score=None)
    page = show(batches.of((result,)))
    assert page.each(".listed") == ["aWA0/30", "bnot run"]
    assert "no score · 0/1 passed · 1 not run" in page.each(".verdict")[0]


def test_a_link_names_its_solution_and_case_and_outlasts_a_regrade(show, batches):
    cases = (CaseResult("1", Verdict.WA), CaseResult("a&b 2", Verdict.WA))
    mine, other = (batches.result(name, "p", "WA", cases=cases) for name in ("s2", "s3"))
    page = show(batches.of((mine, other)))
    open_solution(page, "#matrix tbody a", "s2/p.py")
    page.find(".cases details:not([open]) summary").click()
    link = "#" + page.driver.current_url.partition("#")[2]
    show(batches.of((batches.result("s1", "p"), mine, other)), link)
    assert page.each("dialog h2") == ["s2/p.py"]
    assert page.each(".cases .chosen[open] .row > :first-child") == ["a&b 2"]
    show(batches.of((batches.result("s1", "p"), other)), link)
    assert "not in this report" in page.find("dialog").text


def test_a_reload_keeps_the_sort_and_filter_and_closing_leaves_no_history(page):
    page.find("#matrix th:nth-child(2) button").click()
    page.find("#filter").send_keys("i")
    for _ in range(2):
        open_solution(page, "#matrix tbody tr:nth-child(2) a", "class/twice/add/second.py")
        open_solution(page, ".listed:not([aria-current]) a", "class/twice/add/first.py")
        page.find(".close").click()
        eventually(lambda: "solution=" not in page.driver.current_url, 10)
    page.driver.refresh()
    assert authors(page) == ["right", "twice", "unbuildable"]
    page.driver.back()
    assert page.driver.current_url == "about:blank"


def test_what_was_not_judged_sorts_last_either_way(show, batches):
    results = [
        batches.result(name, "p", verdict) for name, verdict in (("a", "JE"), ("b", "AC"), ("c", "WA"))
    ]
    singles = [result._replace(author="", solution=f"x{result.author}") for result in results]
    page = show(batches.of((*results, *singles)))
    for table, column, last in (("#matrix", 2, "a"), ("#solutions", 3, "xa")):
        for _ in range(2):
            page.find(f"{table} th:nth-child({column}) button").click()
            assert page.each(f"{table} tbody th")[-1] == last


def test_names_are_found_by_their_plain_letters(show, batches):
    names = {"zoe": "Zoe\u0308 s1", "JOSE\u0301 S": "José\xa0s2", "lodz": "Łódź s3"}
    page = show(batches.of(tuple(batches.result(name, "p") for name in names.values())))
    for typed, name in names.items():
        page.find("#filter").clear()
        page.find("#filter").send_keys(typed)
        assert authors(page) == [name]


def test_long_names_are_whole_on_a_phone(show, batches, phone):
    names = [f"Department-of-Informatics-evening-section-student-{number}" for number in (1, 2)]
    page = show(batches.of(tuple(batches.result(name, "p", "WA") for name in names)))
    assert page.each("#matrix tbody th", "node.scrollWidth <= node.clientWidth") == [True, True]
    assert page.each("#matrix tbody a", "node.getBoundingClientRect().right < innerWidth") == [True, True]
    assert page.fits_its_window()
    open_solution(page, "#matrix tbody a", f"{names[0]}/p.py")
    assert page.fits_its_window("dialog")


def test_what_got_worse_is_marked_and_leads_to_its_case(show, batches):
    cases = tuple(CaseResult(name, Verdict.WA, evidence=Evidence(f"input {name}")) for name in "12")
    results = (batches.result("s1", "p", "WA", cases=cases), batches.result("s2", "p", "WA"))
    page = show(batches.of(results, changes=(Change("worse", "p", "s1/p.py", "2", "was AC, now WA"),)))
    assert page.each("#matrix tbody tr", "node.querySelectorAll('.sign.worse').length") == [1, 0]
    for link in ("#matrix .sign", ".findings.worse a"):
        open_solution(page, link, "s1/p.py")
        assert page.each(".input") == ["input 2"]
        page.find(".close").click()
        eventually(lambda: "#" not in page.driver.current_url, 10)


def test_the_focus_stays_clear_of_the_sticky_cells(show, batches):
    page = show(batches.large_class(24, 18))
    page.driver.execute_script("[...document.querySelectorAll('#matrix a')].at(-1).focus()")
    keys = ActionChains(page.driver, duration=0)
    is_on_top = "node.contains(document.elementFromPoint(...(box => [box.x + 3, box.y + 3])(node.getBoundingClientRect())))"
    # The focus goes back along the last row to the names, and then up to the headings.
    for steps in (17, 1):
        keys.key_down(Keys.SHIFT).send_keys(Keys.TAB * steps).key_up(Keys.SHIFT).perform()
        assert page.each("#matrix a:focus", is_on_top) == [True]
    for row in range(22, 0, -2):
        page.each(f"#matrix tbody tr:nth-child({row}) td:last-child a", "node.focus()")
        assert page.each("#matrix a:focus", is_on_top) == [True]


def test_a_dot_marks_its_case_and_stderr_opens_at_its_end(show, batches):
    crash = CaseResult("1", Verdict.RE, evidence=Evidence(stderr="line\n" * 200))
    page = show(batches.of((batches.result("", "p", "RE", cases=(crash, CaseResult("2", Verdict.AC))),)))
    assert page.each(".stderr", "node.scrollHeight - node.scrollTop - node.clientHeight < 2") == [True]
    page.find(".plots circle.AC").click()
    assert page.each(".cases .chosen > :first-child") == ["2"]
    assert page.each(".plots .chosen", "node.classList[0]") == ["AC", "AC"]


def test_with_a_checker_only_the_line_that_it_names_is_marked(cli, browser):
    checker = "import sys; sys.exit('line 20 is no divisor')"
    cli.write({"1.in": "", "1.out": "1\n" * 30, "checker.py": checker}, "p")
    cli.write({"my.py": "print('2\\n' * 30, end='')"})
    cli("run", "p", "my.py", "--html", "out.html", status=1)
    browser.open(cli.folder / "out.html")
    assert browser.each(".differs th") == ["≠ 20"] and browser.each(".diff mark") == ["1", "2"]


def test_mistakes_and_causes(show, batches):
    cause = Cause("overflow", "1", "p.c", 12, "The sum does not fit.", "total += x;")
    results = [batches.result(name, "p", "WA", cause=cause, warnings=("p.c:3: unused x",)) for name in "ab"]
    page = show(batches.of((*results, batches.result("c", "p", "CE"))))
    assert page.table(".tallies") == [["1", "", "2 fail", "1 not run"]]
    assert page.each(".mistakes .size") == ["2", "1"] and page.each("#causes b") == ["2"]
    open_solution(page, ".mistakes li a", "a/p.py")
    assert page.each(".cause > *") == ["The sum does not fit.", "p.c, line 12, on case 1", "total += x;"]
    assert page.each(".warnings") == ["p.c:3: unused x"]


def test_every_student_has_a_row_and_a_page_that_fit_a_phone(cli, browser, phone):
    cli.write(
        {"sample.in": "1 " * 500, "sample.out": "7" * 200, "secret.in": "", "secret.out": "3"}, "problems/add"
    )
    uploads = {
        "s01_LATE_7001_801_add.py": "print(3)",
        "s02_7002_802_add.pdf": "%PDF",
        "s03_7003_803_add.py": "(",
    }
    cli.write(uploads, "class")
    cli("grade", "class", "--html=out.html", "--feedback=out", status=None)
    browser.open(cli.folder / "out.html")
    assert authors(browser) == ["s01", "s02", "s03"] and browser.each("#matrix td small") == ["late"]
    assert "add.pdf" in browser.find("main").text and browser.fits_its_window()
    open_solution(browser, "#matrix tbody a", "class/s01_LATE_7001_801_add.py")
    assert "add.py" in browser.each(".files")[0]
    pages = sorted((cli.folder / "out").iterdir())
    assert len(pages) == 3
    for page in reversed(pages):
        browser.open(page)
        assert browser.fits_its_window() and browser.complaints() == []
        assert [url for url in browser.requests() if url != "data:,"] == [page.as_uri()]
    assert browser.find(".diff").is_displayed()


def test_the_matrix_has_marks_and_sorts_by_them(show, batches):
    results = (batches.result("s1", "p", "WA"), batches.result("s2", "p", "WA", 50))
    rules = Assignment({"p": Fraction(60)}, marks={"s1": {"p": Fraction(45)}})
    page = show(batches.of(results, assignment=rules), "#matrix=descending+on+p")
    assert page.table("#matrix tbody") == [["s1", "45", "WA 45by hand"], ["s2", "30", "WA 30"]]
    assert show(batches.of(results[:1], assignment=rules)).each("#matrix .total") == ["45"]


def test_a_count_leads_to_its_students(show, batches):
    cause = Cause("overflow", "1", None, None, "It does not fit.")
    results = (
        batches.result("a", "p"),
        batches.result("b", "p", "WA"),
        batches.result("c", "p", "RE", cause=cause),
    )
    page = show(batches.of(results))
    for link, found in ((".tallies a", ["b", "c"]), ("#causes a", ["c"]), ("#shown a", ["a", "b", "c"])):
        page.find(link).click()
        assert authors(page) == found


def test_a_count_does_not_lead_to_work_in_doubt(cli, browser):
    cli.write(SUM_CASES, "problems/add")
    cli.write({f"class/{name}/add.py": "print(0)" for name in "abc"})
    cli.write({"a.yaml": "problems: [add]\ndue: 2027-01-15\nlate_penalty: 10%\ndays_late: {a: 0, b: 0}"})
    cli("grade", "class", "--assignment=a.yaml", "--html=out.html", status=1)
    browser.open(cli.folder / "out.html")
    browser.find(".tallies a").click()
    assert (browser.find(".tallies a").text, authors(browser)) == ("2 fail", ["a", "b"])


def test_a_pasted_address_gives_its_view(page):
    views = {
        "matrix=descending+Student&filter=ng": ["wrong"],
        "matrix=descending+Student&filter=e": ["unbuildable", "twice", "endless"],
        "filter=e": ["endless", "twice", "unbuildable"],
        "filter=nobody": [],
    }
    for fragment, names in views.items():
        page.driver.get(f"{page.driver.current_url.partition('#')[0]}#{fragment}")
        eventually(lambda names=names: authors(page) == names, 10)
    assert "None of 5" in page.find("#shown").text


def test_accented_and_hyphenated_names(show, batches):
    page = show(batches.of(tuple(batches.result(name, "p") for name in ("z1", "É-s2", "a3"))))
    assert authors(page) == ["a3", "É-s2", "z1"]
    page.find("#matrix th button").click()
    assert authors(page) == ["a3", "É-s2", "z1"]
    page.find("#filter").send_keys("e s2")
    assert authors(page) == ["É-s2"]


def test_the_keyboard_skips_the_table_and_stays_in_the_panel(page):
    page.find("#filter").click()
    ActionChains(page.driver).send_keys(Keys.TAB, Keys.ENTER, Keys.TAB).perform()
    assert page.each(":focus", "!!node.closest('#causes, .mistakes')") == [True]
    open_solution(page, "#matrix tbody tr:nth-child(3) a", "class/twice/add/second.py")
    page.find(".listed:not([aria-current]) a").send_keys(Keys.ENTER)
    assert page.each("dialog :focus h2") == ["class/twice/add/first.py"]


def test_a_link_to_a_case_keeps_the_name_in_view(show, batches):
    result = batches.result("s1", "p", cases=tuple(CaseResult(str(at), Verdict.AC) for at in range(200)))
    page = show(batches.of((result,)), address(result, "150"))
    assert page.each("dialog", "node.scrollTop > 1000") == [True]
    assert page.each("dialog h2", "node.getBoundingClientRect().top >= 0") == [True]


def test_the_page_of_a_run(show, batches):
    groups = [GroupResult(name, Verdict.AC, 1, 1) for name in ("sample", "secret/a", "secret/b", "secret")]
    failure = CaseResult("b", Verdict.WA, evidence=Evidence("large", output="7"))
    cases = CaseResult("a", Verdict.AC, time_s=1.9), failure
    shrunk = failure._replace(evidence=Evidence("small"))
    page = show(
        batches.of((batches.result("", "p", "WA", cases=cases, groups=tuple(groups), shrunk=shrunk),))
    )
    tree = page.each(".listed > :first-child", "'-'.repeat(node.children.length) + node.textContent")
    assert tree == ["sample", "secret", "-secret/a", "-secret/b"]
    assert page.each(".input") == ["small", "large"] and "Output" in page.each("h4")
    assert page.each("circle.near", "node.ariaLabel") == ["a: AC, 1.9 s of 2 s"]
    page.each("circle.near", "node.focus()")
    ActionChains(page.driver).send_keys(Keys.RIGHT, Keys.ENTER).perform()
    assert page.each(".cases .chosen .row > :first-child") == ["b"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_chips_have_enough_contrast(page, scheme):
    def luminance(colour):
        linear = [((value / 255 + 0.055) / 1.055) ** 2.4 for value in colour[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    page.prefer(scheme)
    painted = """['backgroundColor', 'color'].map(part => {
        const pen = new OffscreenCanvas(1, 1).getContext('2d');
        for (pen.fillStyle of [getComputedStyle(document.body).backgroundColor, getComputedStyle(node)[part]])
            pen.fillRect(0, 0, 1, 1);
        return [...pen.getImageData(0, 0, 1, 1).data];
    })"""
    pairs = [sorted(map(luminance, colours)) for colours in page.each("footer .chip", painted)]
    assert min(light / dark for dark, light in pairs) >= 4.5
