"""--fix edits files atomically, and preserves their encoding and attributes."""

import resource
import shutil

from support.environment import EXAMPLE_DIRECTORY, LLVM_BIN, SDK3, SDK_FLAGS
from support.project import ProjectTest
from support.sources import ITERATOR_API, make_leak

SOURCE = '#include "rows.h"\n\n' + make_leak("First")


class FixTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_files({"rows.h": "#pragma once\n" + ITERATOR_API, "a.cc": SOURCE})

    def run_fix(self, *flags, **options):
        self.write_database(*SDK_FLAGS, *flags)
        return self.run_tidy("--fix", **options)

    def test_fix_preserves_line_endings_bom_and_mode(self):
        self.write_files({"b.cc": "\ufeff" + (SOURCE + "// Größe\n").replace("First", "Other").replace("\n", "\r\n")})
        (self.root / "b.cc").chmod(0o750)
        self.assertEqual(self.run_fix().get_count("fixed in"), 2)
        expected = (self.read_file("a.cc") + "// Größe\n").replace("First", "Other").replace("\n", "\r\n")
        self.assertEqual(self.read_file("b.cc"), "\ufeff" + expected)
        self.assertEqual((self.root / "b.cc").stat().st_mode & 0o777, 0o750)
        self.assert_findings()

    def test_fix_preserves_symlink(self):
        (self.root / "a.cc").rename(self.root / "a.real")
        (self.root / "a.cc").symlink_to("a.real")
        self.run_fix()
        self.assertTrue((self.root / "a.cc").is_symlink())
        self.assert_findings()

    def test_shared_header_is_fixed_once(self):
        self.write_files({"shared.h": '#pragma once\n#include "rows.h"\ninline ' + make_leak("Shared"), "a.cc": None})
        self.write_files(
            {f"{index}/use.cc": f'#include "../{index}/../shared.h"\nint Use{index}();\n' for index in range(6)}
        )
        self.assertEqual(self.run_fix().locations, ["shared.h:4"])
        self.assertEqual(self.read_file("shared.h").count("absl/cleanup"), 1)
        self.assert_findings()

    def test_system_header_is_not_edited(self):
        header = ITERATOR_API + "inline " + make_leak("Vendor")
        self.write_files({"rows.h": None, "vendor/rows.h": header})
        self.assertNotIn("rows.h:4", self.run_fix("-isystem", "vendor").locations)
        self.assertEqual(self.read_file("vendor/rows.h"), header)

    def test_read_only_file_error_names_file(self):
        (self.root / "a.cc").chmod(0o444)
        result = self.run_fix()
        self.assertEqual((result.status, self.read_file("a.cc")), (2, SOURCE))
        self.assertRegex(result.stderr, "a.cc:4:.*this fix was not applied: .*a.cc: it is read-only")

    def test_failed_write_preserves_original_file(self):
        large_source = SOURCE.replace("First", "Large") + "// Padding.\n" * 1000
        self.write_files({"large.cc": large_source})
        result = self.run_fix(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertEqual((result.status, self.read_file("large.cc")), (2, large_source))
        self.assertRegex(result.stderr, "this fix was not applied: .*large.cc: File too large")
        self.assertEqual(list(self.root.rglob("*.tmp")), [])
        self.assert_findings("large.cc:4")

    def test_diff_equals_edits_of_fix(self):
        self.write_database(*SDK_FLAGS)
        patch = self.run_tidy("--diff").stdout
        self.assertEqual(self.read_file("a.cc"), SOURCE)
        self.run_fix()
        self.assertNotEqual(self.read_file("a.cc"), SOURCE)
        self.run_checked("patch", "-p1", "--reverse", input=patch)
        self.assertEqual(self.read_file("a.cc"), SOURCE)


class ExampleTest(ProjectTest):
    def test_fixed_example_compiles_without_findings(self):
        shutil.copytree(EXAMPLE_DIRECTORY, self.root, dirs_exist_ok=True)
        self.run_checked(
            "cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={SDK3}", f"-DCMAKE_CXX_COMPILER={LLVM_BIN}/clang++"
        )
        unbuilt_result = self.run_tidy()
        self.assertEqual(unbuilt_result.status, 2)
        self.assertIn("build the project first", unbuilt_result.stderr)

        self.run_checked("cmake", "--build", "build", "--target", "orders_codegen")
        first_result = self.run_tidy("--fix")
        self.assertEqual(
            (len(first_result.locations), first_result.get_count("fixed in")),
            (4, 4),
            first_result.stdout + first_result.stderr,
        )
        self.assertIn("per-request-client", first_result.stdout)
        # --exhaustive parses every function body, so it also shows that the fixed files compile.
        second_result = self.run_tidy("--fix", "--exhaustive")
        self.assertEqual(
            (second_result.status, second_result.get_count("fixed in")),
            (0, 0),
            second_result.stdout + second_result.stderr,
        )
