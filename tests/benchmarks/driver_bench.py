"""Times spanner-tidy beside run-clang-tidy with the plugin, on the same cores.

Prints the figures for generated projects in docs/performance.md. The exit status is 1 if a target, which is in CPU
time, is missed.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.synthetic_project import FILES_PER_MODULE, SyntheticProject
from benchmarks.timing import CHECKS, Timing, measure_command, measure_median


class DriverBenchmark:
    def __init__(self, options: argparse.Namespace, work_directory: Path) -> None:
        self.options = options
        self.work_directory = work_directory
        self.plugin = options.build / "lib/libSpannerTidy.so"
        self.has_missed_target = False
        print("| Case | spanner-tidy (CPU) | clang-tidy (CPU) | Result | Target |")
        print("|---|---|---|---|---|")

    def print_row(
        self, case: str, driver_timing: Timing, clang_tidy_timing: Timing | None, result: str, target: str, is_met: bool
    ) -> None:
        self.has_missed_target |= not is_met
        cells = [
            f"{timing.wall_seconds:.2f} s ({timing.cpu_seconds:.2f})" if timing else ""
            for timing in (driver_timing, clang_tidy_timing)
        ]
        target_cell = target if is_met else f"{target}, MISSED"
        print(f"| {case} | {' | '.join(cells)} | {result} | {target_cell} |", flush=True)

    def print_speedup(self, case: str, driver_timing: Timing, clang_tidy_timing: Timing, min_speedup: int) -> None:
        ratio = clang_tidy_timing.cpu_seconds / driver_timing.cpu_seconds
        self.print_row(case, driver_timing, clang_tidy_timing, f"{ratio:.1f}x", f"{min_speedup}x", ratio >= min_speedup)

    def time_driver(self, build_directory: Path, cold: bool, finding_count: int) -> Timing:
        if cold:
            shutil.rmtree(build_directory / ".cache", ignore_errors=True)
        tool = self.options.build / "bin/spanner-tidy"
        timing = measure_command([tool, "-p", build_directory, "-j", self.options.jobs])
        if timing.output.count("warning: ") != finding_count:
            sys.exit(f"expected {finding_count} findings:\n{timing.output[-3000:]}")
        return timing

    def time_clang_tidy(self, project: SyntheticProject) -> Timing:
        """Extrapolates the time of the whole project from its last modules, which cycle through the flag sets."""
        modules = [source.parent for source in project.sources[::FILES_PER_MODULE]]
        sampled_modules = modules[-self.options.sample // FILES_PER_MODULE :]
        command = [
            self.options.llvm / "run-clang-tidy",
            *["-clang-tidy-binary", self.options.llvm / "clang-tidy"],
            *["-load", self.plugin, f"-checks={CHECKS}", "-quiet"],
            *["-extra-arg=-Wno-error", "-p", project.root / "build"],
            *["-j", self.options.jobs],
            *[re.escape(f"{module}/") for module in sampled_modules],
        ]
        return measure_command(command).scale_time(len(modules) / len(sampled_modules))

    def print_edit(self, case: str, project: SyntheticProject) -> None:
        def time_edit() -> Timing:
            # This file has a finding, so the checks also run on it again.
            with project.sdk_sources[0].open("a") as source:
                source.write(f"int Edited{time.monotonic_ns()}() {{ return 1; }}\n")
            return self.time_driver(project.root / "build", False, project.defect_count)

        edited = measure_median(time_edit, 5)
        self.print_row(f"{case}, one SDK file edited", edited, None, "", "under 1 s", edited.cpu_seconds < 1)

    def run_small_project(self) -> Timing:
        project = SyntheticProject(self.work_directory / "small", 200, self.options.sdk)

        def time_run(cold: bool) -> Timing:
            return self.time_driver(project.root / "build", cold, project.defect_count)

        clang_tidy_timing = self.time_clang_tidy(project)
        cold = measure_median(lambda: time_run(cold=True), 3)
        self.print_speedup("200 files, cold", cold, clang_tidy_timing, 20)
        warm = measure_median(lambda: time_run(cold=False), 5)
        self.print_speedup("200 files, nothing changed", warm, clang_tidy_timing, 200)
        self.print_edit("200 files", project)
        return cold

    def run_large_project(self, small_timing: Timing) -> None:
        project = SyntheticProject(self.work_directory / "large", 2000, self.options.sdk)
        clang_tidy_timing = self.time_clang_tidy(project)
        cold = self.time_driver(project.root / "build", True, project.defect_count)
        self.print_speedup("2,000 files, cold", cold, clang_tidy_timing, 30)
        growth = cold.cpu_seconds / small_timing.cpu_seconds
        self.print_row("2,000 files against 200", cold, None, f"{growth:.1f}x the time", "at most 10x", growth <= 10)
        peak = cold.peak_megabytes
        self.print_row("2,000 files, largest process", cold, None, f"{peak:.0f} MB", "under 1 GB", peak < 1000)
        warm = measure_median(lambda: self.time_driver(project.root / "build", False, project.defect_count), 3)
        self.print_speedup("2,000 files, nothing changed", warm, clang_tidy_timing, 200)
        self.print_edit("2,000 files", project)

    def run_single_file(self) -> None:
        source = SyntheticProject(self.work_directory / "single", 8, self.options.sdk).sdk_sources[0]
        flags = ["--", "-std=c++17", f"-I{source.parent.parent}", "-isystem", self.options.sdk / "include"]
        clang_tidy = self.options.llvm / "clang-tidy"
        tool = self.options.build / "bin/spanner-tidy"

        def time_cold_driver() -> Timing:
            return measure_command([tool, source, "--cache-dir", tempfile.mkdtemp(dir=self.work_directory), *flags])

        def time_plugin(file: Path, *options: str) -> Timing:
            return measure_command([clang_tidy, file, f"--load={self.plugin}", f"--checks={CHECKS}", *options, *flags])

        clang_tidy_timing = measure_median(lambda: time_plugin(source), 5)
        self.print_speedup("One SDK file, cold", measure_median(time_cold_driver, 5), clang_tidy_timing, 2)

        # The noise of a whole run exceeds the plugin's cost, so its load time and check time are measured separately.
        empty = source.with_name("empty.cc")
        empty.touch()
        unloaded = measure_median(
            lambda: measure_command([clang_tidy, empty, "--checks=-*,cppcoreguidelines-avoid-goto", *flags]), 9
        )
        load_seconds = measure_median(lambda: time_plugin(empty), 9).cpu_seconds - unloaded.cpu_seconds
        profile = time_plugin(source, "--enable-check-profile").output
        plugin_seconds = load_seconds + float(re.findall(r"Total Execution Time: ([\d.]+)", profile)[0])
        overhead = plugin_seconds / (clang_tidy_timing.cpu_seconds - plugin_seconds)
        plugin_timing = Timing(plugin_seconds, plugin_seconds, 0)
        self.print_row(
            "The plugin's own time",
            plugin_timing,
            clang_tidy_timing,
            f"{overhead:+.1%}",
            "at most +3%",
            overhead <= 0.03,
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--sdk", type=Path, required=True)
    parser.add_argument("--llvm", type=Path, required=True, help="LLVM's bin directory")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--sample", type=int, default=72, help="files to time clang-tidy on")
    parser.add_argument("--skip-large", action="store_true", help="skip the project of 2,000 files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work_directory:
        benchmark = DriverBenchmark(options, Path(work_directory))
        benchmark.run_single_file()
        small_timing = benchmark.run_small_project()
        if not options.skip_large:
            benchmark.run_large_project(small_timing)
    return int(benchmark.has_missed_target)


if __name__ == "__main__":
    sys.exit(main())
