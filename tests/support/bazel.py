"""Runs Bazel without a network.

SPANNER_BAZEL names the prefix of another Bazel to test. Bazel 9 has no C++ rules of its own, so it also needs
SPANNER_BAZEL_MODULES, a directory with checkouts of rules_cc and its dependencies, which replace the stubs below.
"""

import os

from support.environment import DEV_HOME, get_path_variable
from support.files import write_files
from support.process import run_command

BAZEL_PREFIX = get_path_variable("SPANNER_BAZEL", DEV_HOME / "bazel7")
CHECKOUT_DIRECTORY = get_path_variable("SPANNER_BAZEL_MODULES", "/nonexistent")

# The modules that Bazel itself depends on, and that a C++ build does not use.
UNUSED_MODULES = """abseil-cpp apple_support buildozer rules_apple rules_java rules_proto
    rules_python rules_swift zlib bazel_features bazel_skylib""".split()


def make_constraints(setting, values):
    lines = ['package(default_visibility = ["//visibility:public"])', f'constraint_setting(name = "{setting}")']
    lines += [f'constraint_value(name = "{name}", constraint_setting = "{setting}")' for name in values]
    return "\n".join(lines)


def make_empty_rule(rule_name):
    return f"def {rule_name}(name, **arguments):\n    native.filegroup(name = name, applicable_licenses = [])"


MODULE_STUBS = {
    **{name: {} for name in UNUSED_MODULES},
    "platforms": {
        "cpu/BUILD": make_constraints("cpu", "aarch64 arm arm64 ppc s390x x86_32 x86_64".split()),
        "os/BUILD": make_constraints("os", "android freebsd linux macos openbsd osx windows".split()),
        "host/BUILD": 'platform(name = "host", visibility = ["//visibility:public"])',
    },
    "protobuf": {"bazel/common/BUILD": "", "bazel/common/proto_info.bzl": "ProtoInfo = provider()"},
    "rules_license": {"rules/BUILD": "", "rules/license.bzl": make_empty_rule("license")},
    "rules_shell": {"shell/BUILD": "", "shell/sh_binary.bzl": make_empty_rule("sh_binary")},
    "rules_cc": {
        "cc/BUILD": "",
        "cc/defs.bzl": "cc_binary = native.cc_binary\ncc_library = native.cc_library\n"
        "cc_toolchain = native.cc_toolchain",
        "cc/cc_toolchain_config_lib.bzl": 'load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", '
        '_tool_path = "tool_path")\ntool_path = _tool_path',
        "cc/find_cc_toolchain.bzl": 'load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", '
        '"use_cpp_toolchain")\nfind_cc_toolchain = find_cpp_toolchain\nuse_cc_toolchain = use_cpp_toolchain',
        "cc/common/BUILD": "",
        "cc/common/native.bzl": "native_common = cc_common\nNativeInfo = CcInfo",
        "cc/common/cc_common.bzl": 'load(":native.bzl", "native_common")\ncc_common = native_common',
        "cc/common/cc_info.bzl": 'load(":native.bzl", "NativeInfo")\nCcInfo = NativeInfo',
    },
}


def write_offline_modules(work_directory):
    """Writes the modules that Bazel would download. Returns the MODULE.bazel lines that use them."""
    lines = []
    for name, files in MODULE_STUBS.items():
        directory = CHECKOUT_DIRECTORY / name
        if not directory.exists():
            directory = work_directory / "modules" / name
            write_files(directory, {"MODULE.bazel": f'module(name = "{name}")', **files})
        lines.append(f'bazel_dep(name = "{name}")\nlocal_path_override(module_name = "{name}", path = "{directory}")')
    return "\n".join(lines) + "\n"


def run_bazel(work_directory, *arguments, cwd, program_directories=()):
    """Runs a Bazel command whose server keeps its state in `work_directory`."""
    environment = {
        **os.environ,
        "BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN": "1",
        "JAVA_HOME": str(BAZEL_PREFIX / "lib/jvm"),
        "LD_LIBRARY_PATH": str(BAZEL_PREFIX / "lib"),
        "PATH": os.pathsep.join([*map(str, program_directories), os.environ["PATH"]]),
    }
    # The server is too short-lived to gain from the optimizing compiler or a parallel collector.
    startup_options = ["--host_jvm_args=-XX:TieredStopAtLevel=1", "--host_jvm_args=-XX:ParallelGCThreads=1"]
    startup_options += [f"--output_user_root={work_directory}/bazel", "--nohome_rc", "--max_idle_secs=60"]
    return run_command(BAZEL_PREFIX / "bin/bazel-real", *startup_options, *arguments, cwd=cwd, env=environment)
