"""Under resource limits, each defect of a very large program is reported, or an error names its function."""

from benchmarks import limits_bench
from support.project import ProjectTest


class LimitsTest(ProjectTest):
    def analyze_program(self, lines):
        """Returns the result, the reported line numbers, and the line numbers of the defects."""
        files = limits_bench.make_project_files(lines)
        self.write_files(files)
        result = self.run_tidy("big.cc", preexec_fn=limits_bench.set_resource_limits)
        return result, [finding.line for finding in result.findings], limits_bench.find_defect_lines(files["big.cc"])

    def test_defects_of_each_shape_are_reported(self):
        for shape in limits_bench.SHAPES:
            with self.subTest(f"{shape.size} {shape.unit}"):
                result, reported_lines, expected_lines = self.analyze_program(shape.generate_lines(shape.size))
                self.assertEqual((reported_lines, result.status), (expected_lines, 1), result.stderr)
                # The number of notes is bounded, however long the call trace is.
                self.assertLess(result.stdout.count("\n"), max(100, 10 * len(expected_lines)))

    def test_analysis_continues_past_limit_on_states(self):
        """Each choice between two iterators doubles the states, and no merge can express it."""
        count = 10
        lines = ["void Aliases() {", "  RowIterator rows = Query();" + limits_bench.DEFECT_MARKER]
        lines += [f"  RowIterator first{index} = Query(), second{index} = Query();" for index in range(count)]
        lines += [f"  auto* alias{index} = UnknownBool() ? &first{index} : &second{index};" for index in range(count)]
        lines += [f"  alias{index}->Next(); first{index}.Stop(); second{index}.Stop();" for index in range(count)]
        result, reported_lines, expected_lines = self.analyze_program([*lines, "  if (rows.Next()) rows.Stop();", "}"])
        self.assertEqual((reported_lines, result.status), (expected_lines, 1), result.stderr)
        self.assertRegex(result.stderr, r"(\d+) of \1 Spanner call sites analyzed")
        # A fix needs the events of every path.
        self.assertNotIn("fixable", result.stderr)

    def test_depth_limit_error_names_function(self):
        result, reported_lines, expected_lines = self.analyze_program(limits_bench.generate_call_chain(25_000))
        self.assertEqual(result.status, 2)
        self.assertRegex(result.stderr, r"big\.cc:\d+:\d+: error: '(Handle|Link\d+)' was not fully analyzed")
        # Execution frequency propagates to any depth.
        self.assertIn(reported_lines, (expected_lines, expected_lines[:1]))
