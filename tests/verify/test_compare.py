"""`spanner-verify compare` prints a table and a verdict for two reports."""

import json
from html.parser import HTMLParser

from support.verify import VerifyTest, run_verify

# A literal, so that the test fails if a new version cannot read the reports that users have kept.
FORMAT_1_REPORT = """{"backend":"embedded","command_status":0,"counts":{"calls":2,"connections":1,"faults_injected":0,
"sessions_deleted":0,"sessions_leaked":1,"sessions_made":1,"sessions_needed":1,"sessions_reused":0,
"streams_left_open":0,"transactions_abandoned":0,"units_of_work":1,"uses_after_end":0},"format":1,
"latencies":[[0.01,0.5],[0.02,0.5]],"latency_ms":{"median":0.5,"p99":0.5,"span":10.5,"total":1.0},
"live_sessions":[[0.0105,1.0]],"program":"workload","summary":"1 violation",
"violations":[{"check":"spanner-missing-defer","count":1,"message":"a session was never deleted"}]}"""


class HtmlPage(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = []
        self.attributes = set()
        self.text = ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


class CompareTest(VerifyTest):
    def test_verdict_and_status_follow_violation_counts(self):
        runs = {
            "sound": self.record_workload("query"),
            "leak": self.record_workload("query leak-session"),
            "leaks": self.record_workload("query leak-session leak-session"),
            "other": self.record_workload("abandon"),
            "idle": self.record_workload(""),
        }
        for before, after, verdict, status in (
            ("leak", "sound", "fixed", 0),
            ("sound", "sound", "sound", 0),
            ("leaks", "leak", "improved", 1),
            ("leak", "leak", "unchanged", 1),
            ("leak", "leaks", "worse", 1),
            ("leak", "other", "worse", 1),
            ("leak", "idle", "inconclusive", 2),
            ("idle", "sound", "inconclusive", 2),
        ):
            with self.subTest(before=before, after=after):
                result = run_verify("compare", runs[before].report_path, runs[after].report_path)
                self.assertIn("\nverdict: " + verdict, result.stdout)
                self.assertEqual(result.returncode, status)

    def test_stored_report_is_comparable_with_new_one(self):
        stored_path = self.write_file("stored.json", FORMAT_1_REPORT)
        for steps, verdict in (("query", "fixed"), ("query leak-session", "unchanged")):
            result = run_verify("compare", stored_path, self.record_workload(steps).report_path)
            self.assertIn("\nverdict: " + verdict, result.stdout)

    def test_table_shows_both_runs_and_notes_different_workloads(self):
        before, after = self.record_workload("connect " * 5), self.record_workload("query")
        table = run_verify("compare", before.report_path, after.report_path).stdout
        self.assertRegex(table, r"Connections +5 +1\n")
        self.assertIn("different amounts of work", table)

    def test_html_page_is_self_contained_and_escapes_markup(self):
        before, after = self.record_workload("connect connect"), self.record_workload("query query")
        markup = "<script>&amp;</script>"
        before.report["program"] = before.report["violations"][0]["message"] = markup
        path = self.directory / "page.html"
        run_verify("compare", self.write_file("b.json", json.dumps(before.report)), after.report_path, "--html", path)
        page = HtmlPage(path.read_text())
        self.assertEqual(page.text.count(markup), 2)
        self.assertNotIn("script", page.tags)
        self.assertFalse(page.attributes & {"src", "href"})
        self.assertEqual([page.tags.count(tag) for tag in ("svg", "path")], [2, 2])
        self.assertEqual(page.tags.count("circle"), before.counts["calls"] + after.counts["calls"])

    def test_invalid_report_error_names_file_and_cause(self):
        valid_run = self.record_workload("query")
        for content, cause in (
            (valid_run.report_path.read_text()[:-9], "parse error"),
            (json.dumps({**valid_run.report, "format": 2}), '"format": 1'),
            (json.dumps({**valid_run.report, "counts": {}}), "'calls' not found"),
            (json.dumps({**valid_run.report, "latencies": [[0, -1]]}), "out of range"),
        ):
            with self.subTest(cause=cause):
                path = self.write_file("bad.json", content)
                self.assert_error(run_verify("compare", valid_run.report_path, path), path, cause)
        self.assert_error(run_verify("compare", valid_run.report_path, "absent.json"), "absent.json: No such file")
