"""The page that t/report.t wrote, as a user meets it. It runs in that test's scratch folder."""

import unittest

from browser import Chromium, Firefox
from selenium.webdriver.common.keys import Keys

MARKUP = '</script><img src=x onerror="document.title=1"><!--'
NEAR = "game:near:cc"
IS_OPEN = 'document.querySelector("dialog").open'


class Report:
    @classmethod
    def setUpClass(cls):
        cls.page = cls.browser()
        cls.addClassCleanup(cls.page.quit)

    def tearDown(self):
        self.assertEqual(self.page.value('performance.getEntriesByType("resource").length'), 0)
        self.assertEqual(self.page.value("document.images.length"), 0)

    def load(self, address=""):
        self.page.load("pages/report.html", address)

    def column(self, table, number):
        return self.page.texts(f"{table} tbody td:nth-child({number})")

    def assert_shows(self, selector, texts):
        self.assertEqual(self.page.texts(selector), texts)

    def assert_rows(self, *ids):
        self.assertEqual(self.column("#rows", 1), list(ids))

    def test_leads_with_what_moved(self):
        self.load()
        self.assertEqual(self.page.texts("main h2")[0], "What moved")
        self.assertEqual(self.column("#moves", 2), "lost lost changed added added added removed".split())
        self.page.click("#moved .tile", "removed1")
        self.assert_shows("#moves td", ["game:gone:cc", "removed", "0/10", "", "10", "corpus", ""])

    def test_a_cause_leads_to_its_rows(self):
        self.load()
        self.assertEqual(self.column("#causes", 1), ["corpus", "unknown", "fault"])
        self.assertEqual(self.column("#causes", 2), ["4", "2", "1"])
        self.page.click("#causes a", "fault")
        self.assertEqual(self.column("#moves", 1), ["game:broke:cc"])
        self.assert_rows("game:broke:cc")
        self.page.click("#moved .button", "cause: fault ×")
        self.assertEqual(len(self.column("#moves", 1)), 7)

    def test_tables(self):
        self.load()
        self.assert_shows("#totals strong", "70.0% 97.6% 206 201 1 3 1".split())
        self.assertEqual(self.column("#rates .card:first-child", 4), ["99.0%", "0.0%"])
        self.assertEqual(self.column("#rates .card:first-child", 5), ["77.8%", "0.0%"])
        self.assertEqual(self.column("#rates .card:nth-child(3)", 2), ["6", "50", "150"])
        self.assertEqual(self.column("#units", 1), ["src/main", MARKUP, "bios", "src/filler"])
        self.assertEqual(self.column("#next .card:last-child", 3), ["swi", MARKUP])
        self.assert_shows("#search .card:first-child td", "defsite 1 1 inplace 1 1".split())
        self.assertEqual(self.column("#search .card:last-child", 1)[0], NEAR)
        self.assertEqual(len(self.column("#rows", 1)), 50)

    def test_a_count_leads_to_its_rows(self):
        self.load()
        for selector, text, ids in [
            ("#totals .tile", "failed1", ["game:broke:cc"]),
            ("#next a", "swi", ["other:swi2:cc", "other:swi:cc"]),
            ("#search a", "inplace", [f"game:{MARKUP}:cc"]),
            ("#census a", "narrow", [NEAR]),
            (".treemap a", "main", [f"game:{MARKUP}:cc", "game:broke:cc", NEAR]),
        ]:
            self.page.click(selector, text)
            self.assert_rows(*ids)
        self.assert_shows("#selected", ["3 of 206 rows, 30.0% of the code"])

    def test_a_unit_has_the_area_of_its_code(self):
        self.load()
        area = "(node) => node.getBoundingClientRect().width * node.getBoundingClientRect().height"
        whole, *cells = self.page.value(f'[...document.querySelectorAll(".treemap, .treemap a")].map({area})')
        self.assertEqual([round(100 * cell / whole) for cell in cells], [60, 30, 5, 5])

    def test_the_address_keeps_the_place(self):
        self.load("outcome=match&q=filler")
        self.page.click("#rows th a", "insns")
        self.page.click("#rows th a", "insns")
        self.page.click("#rows a", "Next")
        self.page.click("#rows a.row")
        self.page.refresh()
        self.page.settle()
        self.assert_shows("dialog pre", ["int f150;\n"])
        self.page.press("]")
        self.assert_shows("dialog pre", ["int f149;\n"])
        self.page.back()
        self.page.back()
        self.page.wait_for(f"!{IS_OPEN}")
        self.assertEqual(self.column("#rows", 1)[0], "game:f150:cc")
        self.assertEqual(self.page.value('document.querySelector("#query").value'), "filler")

    def test_a_link_to_copy_holds_the_filter(self):
        self.load()
        self.page.press("/", "near")
        self.page.hover("#rows th a", "insns")
        address = self.page.node("#rows th a", "insns").get_attribute("href")
        self.assertRegex(address, "q=near.*rows-sort=insns")

    def test_an_address_that_names_nothing(self):
        self.load("row=x&gate=constructor&rows-page=9&rows-sort=x")
        self.assert_shows("#facts", ["This run has no such row."])
        self.assert_rows("None.")

    def test_finding_a_row_by_keyboard(self):
        self.load()
        self.page.press("/", "NEAR")
        self.assert_rows(NEAR)
        for _ in range(20):
            self.page.press(Keys.TAB)
            if self.page.value("document.activeElement.textContent") == NEAR:
                break
        self.page.press(Keys.ENTER)
        hunk = "@@ -1,4 +1,4 @@\n int a;\n-int b;\n+int c;\n int d;\n int e;\n"
        self.assertEqual(self.page.texts("dialog pre")[0], hunk)
        self.page.press(Keys.ESCAPE)
        self.page.wait_for('!location.hash.includes("row=")')
        self.assertEqual(self.page.value("document.activeElement.textContent"), NEAR)

    def test_stepping_and_folding(self):
        self.load(f"row={NEAR}")
        self.assert_shows(".current td", ["", "", ">", "1e", "movs r0, #1"])
        self.assert_shows(".fold", ["12 equal lines", "13 equal lines"])
        self.page.press("n")
        self.assert_shows(".current td", ["46", "bx r0", "r", "46", "bx r1"])
        self.assert_shows("#position", ["2 of 2"])
        self.page.click(".fold button")
        self.assertEqual(len(self.column(".aligned", 5)), 27)
        self.page.press("f")
        self.assertEqual(len(self.column(".aligned", 5)), 40)

    def test_c_and_instructions_light_each_other(self):
        self.load(f"row={NEAR}&equal=shown")
        self.assert_shows(".differing", ["int c;\n", "int e;\n"])
        self.page.hover(".aligned td", "op12")
        self.assert_shows("#source .lit", ["int c;\n"])
        self.page.hover(".numbered", "int d;\n")
        self.assert_shows(".aligned .lit td:nth-child(2)", [f"op{number}" for number in range(20, 30)])

    def test_rows_without_c(self):
        for row, facts in [
            (
                "other:swi:cc",
                "added: none → declined (corpus) · declined · 10 instructions · 1 tried · bios · swi",
            ),
            (
                "game:broke:cc",
                "lost: 0/10 → failed (fault) · failed · 10 instructions · 1 tried · src/main · "
                "the lifter crashed",
            ),
            ("game:gone:cc", "removed: 0/10 → none (corpus)"),
        ]:
            self.load(f"row={row}")
            self.assert_shows("#facts", [facts])
            self.assert_shows("#source p, #instructions, #detail-tools", ["This row has no C."])

    def test_markup_stays_text(self):
        self.load()
        self.page.click("#moves a.row", f"game:{MARKUP}:cc")
        self.page.refresh()
        self.page.settle()
        self.assertEqual(self.page.texts("dialog pre")[1], MARKUP + "\n")


class InFirefox(Report, unittest.TestCase):
    browser = Firefox


class InChromium(Report, unittest.TestCase):
    browser = Chromium

    def tearDown(self):
        self.assertEqual(self.page.get_log("browser"), [])
        super().tearDown()

    def test_light_and_dark(self):
        self.load()
        for scheme, colour in [("dark", "rgb(18, 21, 26)"), ("light", "rgb(246, 247, 249)")]:
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.assertEqual(self.page.value("getComputedStyle(document.body).backgroundColor"), colour)

    def test_a_phone_does_not_scroll_sideways(self):
        self.addCleanup(self.page.resize, 1360, 900)
        self.page.resize(390, 800)
        self.load(f"row={NEAR}")
        for selector in ["html", "dialog"]:
            self.assertLessEqual(self.page.value(f'document.querySelector("{selector}").scrollWidth'), 390)


# A page that does not start would keep every test waiting.
unittest.main(failfast=True)
