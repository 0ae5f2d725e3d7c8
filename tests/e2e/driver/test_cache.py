"""The cache never changes a result."""

import os
import shutil
import signal
import subprocess
import time

from support.environment import SPANNER_TIDY
from support.project import ProjectTest
from support.sources import CONNECTION_API, PROJECT_RULES

LOAD_SOURCE = '#include <map>\n#include <string>\n#include "db.h"\nvoid Load%d() { Connect().Ping(); }\n'
LOCATIONS = ["load0.cc:4", "load1.cc:4", "load2.cc:4"]


class CacheTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_files({f"load{index}.cc": LOAD_SOURCE % index for index in range(3)})
        self.write_files(
            {".spanner-tidy.yaml": PROJECT_RULES, "include/db.h": CONNECTION_API, "api.cc": "", "other.cc": "int x;"}
        )
        self.write_database("-Ifirst", "-Iinclude")

    def list_cache_entries(self):
        return sorted(self.cache_directory.glob("llvmcache-*"))

    def test_edit_reparses_only_edited_file(self):
        self.assertEqual(self.assert_findings(*LOCATIONS).get_count("on shared headers"), 3)
        self.assertEqual(self.assert_findings(*LOCATIONS).get_count("parsed"), 0)
        self.write_files({"load1.cc": "\n" + LOAD_SOURCE % 1})
        edited = self.assert_findings("load0.cc:4", "load1.cc:5", "load2.cc:4")
        self.assertEqual([edited.get_count(label) for label in ("parsed", "on shared headers", "built")], [1, 1, 0])

    def test_edit_with_same_size_and_mtime_is_detected(self):
        self.assert_findings(*LOCATIONS)
        original_stat = (self.root / "load0.cc").stat()
        self.write_files({"load0.cc": (LOAD_SOURCE % 0).replace("Connect().Ping();", " " * 17)})
        os.utime(self.root / "load0.cc", ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
        self.assert_findings(*LOCATIONS[1:])

    def test_new_handler_changes_finding_in_unmodified_file(self):
        self.assertNotIn("per-request-client", self.run_tidy().stdout)
        self.write_files({"api.cc": "void Load1();\nnamespace api { void Get() { Load1(); } }\n"})
        self.assertRegex(self.run_tidy().stdout, r"load1.cc:4:.*per-request-client")
        self.write_files({"api.cc": ""})
        self.assertNotIn("per-request-client", self.run_tidy().stdout)

    def test_shadowing_header_invalidates_entries(self):
        self.assert_findings(*LOCATIONS)
        for shadowing_header in "first/db.h", "db.h":
            self.write_files({shadowing_header: "struct Fake { void Ping(); };\n#define Connect Fake\n"})
            self.assert_findings()
            self.write_files({shadowing_header: None})
            self.assert_findings(*LOCATIONS)

    def test_configuration_change_invalidates_entries(self):
        self.assert_findings(*LOCATIONS)
        self.write_files({".spanner-tidy.yaml": PROJECT_RULES + "exclude: [load2.cc]"})
        self.assert_findings(*LOCATIONS[:2])
        self.write_files({".clang-tidy": "WarningsAsErrors: '*'"})
        self.assertEqual(self.run_tidy().stdout.count(": error: "), 2)
        self.write_files({".spanner-tidy.yaml": None})
        self.assert_findings()

    def test_entries_stay_valid_in_fresh_checkout(self):
        self.assert_findings(*LOCATIONS)
        moved_root = self.root.with_name(self.root.name + ".old")
        self.root.rename(moved_root)
        shutil.copytree(moved_root, self.root, copy_function=shutil.copyfile)
        shutil.rmtree(moved_root)
        self.assertEqual(self.assert_findings(*LOCATIONS).get_count("parsed"), 0)
        self.write_files({"load0.cc": LOAD_SOURCE % 0 + "\n"})
        edited = self.assert_findings(*LOCATIONS)
        self.assertEqual((edited.get_count("on shared headers"), edited.get_count("built")), (1, 0))

    def test_corrupt_entries_are_rebuilt(self):
        expected = self.run_tidy().stdout
        corruptions = [
            lambda data: b"",
            lambda data: data[: len(data) // 2],
            lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
        ]
        for index, corrupt in enumerate(corruptions):
            for pattern in "llvmcache-*.pch", "llvmcache-????????????????":
                for entry in self.cache_directory.glob(pattern):
                    entry.write_bytes(corrupt(entry.read_bytes().ljust(9)))
                self.write_files({"include/db.h": CONNECTION_API + f"// {pattern} {index}\n"})
                self.assertEqual(self.run_tidy().stdout, expected)
        self.assertEqual(self.assert_findings(*LOCATIONS).get_count("parsed"), 0)

    def test_concurrent_runs_agree(self):
        options = {"cwd": self.root, "stdout": subprocess.PIPE, "text": True}
        # The processes with a cache size of 0 evict the entries that the others are using.
        processes = [
            subprocess.Popen([SPANNER_TIDY, "--quiet", f"--cache-size={size}"], **options) for size in (0, 100, 0, 100)
        ]
        results = {(process.communicate()[0], process.returncode) for process in processes}
        self.assertEqual(results, {(self.assert_findings(*LOCATIONS).stdout, 1)})

    def test_cache_is_usable_after_sigkill_at_any_entry(self):
        for entry_count in range(1, 9):
            shutil.rmtree(self.cache_directory, ignore_errors=True)
            process = subprocess.Popen(
                [SPANNER_TIDY, "--quiet"], cwd=self.root, stdout=subprocess.DEVNULL, start_new_session=True
            )
            while process.poll() is None and len(self.list_cache_entries()) < entry_count:
                time.sleep(0.0005)
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            self.assert_findings(*LOCATIONS)

    def test_cache_stays_within_size_limit(self):
        self.run_tidy("--cache-size=1")
        self.assertLessEqual(sum(entry.stat().st_size for entry in self.list_cache_entries()), 1 << 20)
        self.assert_findings(*LOCATIONS)

    def test_unwritable_cache_does_not_fail_run(self):
        result = self.run_tidy("--cache-dir=other.cc/cache")
        self.assertEqual((result.locations, result.status), (LOCATIONS, 1))
        self.assertIn("cannot write to the cache", result.stderr)
