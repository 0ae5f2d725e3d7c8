"""A default run has exactly the output of --exhaustive, with a cold and with a warm cache.

The environment variables SEED and EDITS set the random seed and the number of edits.
"""

import os
import random

from support.environment import SDK_FLAGS
from support.project import ProjectTest
from support.sources import CONNECTION_API, ITERATOR_API, PROJECT_RULES, make_leak

# The ways in which one function calls the next. Each is a pair of declarations and a statement.
CALL_FORMS = [
    ("", ""),
    ("", "NEXT();"),
    ("", "NEXT();"),
    ("", "JOIN(Step, NUMBER)();"),
    ("", "\n#if FLAG\nNEXT();\n#endif\n"),
    ("", "if (VENDOR_MODE == 2) NEXT();"),
    ("", "static int once = (NEXT(), 1);"),
    ("", "int all[2] = {}; std::for_each(all, all + 2, [](auto) { NEXT(); });"),
    ("", "std::function<void(int)> call = [](auto) { NEXT(); }; call(1);"),
    ("", "vendor::Apply([](auto) { NEXT(); });"),
    ("template <class T> struct Repo { Repo() { NEXT(); } };", "std::make_unique<Repo<int>>();"),
    ("struct Job { int n = (NEXT(), 1); };", "std::make_shared<Job>();"),
    ("struct Impl : Task { void Run() override { NEXT(); } };", "Impl job; Perform(job);"),
    ("void (*pointer)() = &NEXT;", "pointer();"),
    ("", "Relay();"),
    ("", "std::make_unique<Box<int>>();"),
]
# A file includes only the headers that it uses, since each takes longer to parse than the rest of the project.
STANDARD_HEADERS = {"std::for_each": "algorithm", "std::function": "functional", "std::make_": "memory"}
BODIES = ["", "", "", "Connect().Ping();", "Connect().Ping(); // NOLINT", "Inline();", "Leak();"]
INCLUDES = ["", "#include <map>", "#include <cassert>", "#define VENDOR_FAST", '#include "vendor/extra.h"']
FLAG_SETS = [[], [], [], ["-DFLAG=1"], ["-DVENDOR_FAST"], ["-std=c++20"], ["-O2", "-DUNUSED"]]
STEP_COUNT = 6
PADDING = " " * 1_000_000

VENDOR_HEADER = """#pragma once
#ifdef VENDOR_FAST
#define VENDOR_MODE 2
#else
#define VENDOR_MODE %d
#endif
namespace vendor { template <class F> void Apply(F f) { f(0); } }
/* The driver estimates from its size whether a header is worth precompiling. %s */
"""
COMMON_HEADER = """#pragma once
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
struct Task { virtual void Run() = 0; };
void Perform(Task&);
void Step4();
inline void Relay() { %s }
/* The driver estimates from its size whether a header is worth precompiling. %s */
"""


def make_step_source(index, call_form, body, include):
    declarations, call = (text.replace("NEXT", f"Step{index + 1}") for text in call_form)
    standard_includes = "".join(f"#include <{header}>\n" for name, header in STANDARD_HEADERS.items() if name in call)
    return f"""{include}
{standard_includes}#include "vendor/library.h"
#include "common.h"
{"#include <box.h>" if "Box" in call else ""}
{"#include <db.h>" if body else ""}
void JOIN(Step, {index + 1})();
namespace {{
{declarations}
{make_leak("Leak") if "Leak" in body else ""}
}}
void Step{index}() {{
  {call.replace("NUMBER", str(index + 1))}
  {body}
}}
"""


def make_database_header(inline_body):
    return f"#pragma once\n{CONNECTION_API}{ITERATOR_API}inline void Inline() {{ {inline_body} }}\n"


# The possible contents of each file other than step*.cc. None means that the file is absent.
FILE_VARIANTS = {
    "common.h": [COMMON_HEADER % (body, PADDING) for body in ("", "Step4();", "\n#if FLAG\nStep4();\n#endif\n")],
    "perform.cc": ['#include "common.h"\nvoid Perform(Task& task) { %s }\n' % text for text in ("task.Run();", "")],
    "api.cc": [f"void Step{index}();\nnamespace api {{ void Get() {{ Step{index}(); }} }}\n" for index in range(3)],
    "main.cc": [None, "void Step0();\nint main() { Step0(); }\n", "void Step3();\nint main() { for (;;) Step3(); }\n"],
    "include/box.h": ["#pragma once\nvoid Step5();\ntemplate <class T> struct Box { Box() { Step5(); } };\n"],
    "include/db.h": [make_database_header(""), make_database_header("Connect().Ping();")],
    "first/db.h": [None, None, "\n" + make_database_header("Query().Next();")],
    "vendor/library.h": [VENDOR_HEADER % (mode, PADDING) for mode in (1, 2)],
    "vendor/extra.h": ["#pragma once\n", "#pragma once\n#undef FLAG\n#define FLAG 1\n"],
    ".spanner-tidy.yaml": [
        PROJECT_RULES + "exclude: ['vendor/**']",
        PROJECT_RULES + "exclude: ['vendor/**', 'first/**', step2.cc]",
        PROJECT_RULES.replace("api::*", "Step4"),
    ],
    ".clang-tidy": [None, "Checks: -spanner-non-singleton-client", "WarningsAsErrors: '*iterator'"],
}


class RandomEditsTest(ProjectTest):
    def test_results_match_exhaustive_after_each_edit(self):
        generator = random.Random(int(os.environ.get("SEED", 1)))
        candidates = dict(FILE_VARIANTS)
        for index in range(STEP_COUNT):
            candidates |= {
                ("call", index): CALL_FORMS,
                ("body", index): BODIES,
                ("include", index): INCLUDES,
                ("flags", index): FLAG_SETS,
            }
        selection = {key: generator.choice(values) for key, values in candidates.items()}

        results = []
        for edit_index in range(int(os.environ.get("EDITS", 25))):
            self.write_files({name: selection[name] for name in FILE_VARIANTS})
            for index in range(STEP_COUNT):
                self.write_files(
                    {
                        f"step{index}.cc": make_step_source(
                            index, selection["call", index], selection["body", index], selection["include", index]
                        )
                    }
                )
            flags = {f"step{index}.cc": selection["flags", index] for index in range(STEP_COUNT)}
            self.write_database("-Ifirst", "-Iinclude", *SDK_FLAGS, file_flags=flags)
            with self.subTest(edit_index=edit_index, selection=selection):
                results.append(self.assert_matches_exhaustive())
                self.assertLess(results[-1].status, 2, results[-1].stderr)
            for key in generator.sample(list(candidates), 4):
                selection[key] = generator.choice(candidates[key])

        self.assertGreater(len({result.output for result in results}), 3)
        for label in "skipped", "cached", "on shared headers":
            self.assertTrue(any(result.get_count(label) for result in results), label)


SPANNER_HEADER = """#include "google/cloud/spanner/client.h"
namespace spanner = google::cloud::spanner;
inline spanner::Database Orders() { return {"p", "i", "d"}; }
"""
TEMPLATE_SOURCES = {
    "commit.cc": """#include "spanner.h"
void Pay(spanner::Client client) {
  for (int i = 0; i < 9; ++i)
    (void)client.Commit([&](auto) -> google::cloud::StatusOr<spanner::Mutations> {
      spanner::Client other(spanner::MakeConnection(Orders()));
      return spanner::Mutations{};
    });
}
""",
    "repository.cc": """#include "spanner.h"
template <class T> struct Repository {
  Repository() {
    spanner::Client client(spanner::MakeConnection(Orders()));
  }
};
void Load() { std::make_unique<Repository<int>>(); }
""",
    "routes.cc": """#include <httplib.h>
void Load();
void Route(httplib::Server& server) {
  server.Get("/", [](auto const&, auto&) { Load(); });
}
""",
}


class SdkTest(ProjectTest):
    def test_templates_instantiated_by_third_party_code_are_analyzed(self):
        self.write_files({"spanner.h": SPANNER_HEADER, **TEMPLATE_SOURCES})
        self.write_database(f"-I{SDK_FLAGS[1]}")
        cold = self.assert_matches_exhaustive()
        self.assertEqual(cold.locations, ["commit.cc:5", "repository.cc:4"])
        self.assertEqual(cold.output.count("[spanner-per-request-client]"), 2)
        self.assertEqual(self.run_tidy("--diff").output, cold.output)
        # After an edit the files are parsed on a shared PCH, whether or not the first run used one.
        self.write_files({name: text + "\n" for name, text in TEMPLATE_SOURCES.items()})
        edited = self.run_tidy("--diff")
        self.assertEqual((edited.output, edited.get_count("on shared headers")), (cold.output, 3))


class SharedPchTest(ProjectTest):
    """A shared PCH must not make the third-party includes of one file visible in another."""

    def assert_isolated(self, header, code, locations):
        """Asserts the findings of odd.cc, which has `code`, while three other files include `header`."""
        common_includes = '#include <map>\n#include <string>\n#include "db.h"\n'
        self.write_files({"db.h": CONNECTION_API, ".spanner-tidy.yaml": PROJECT_RULES})
        self.write_files({"vendor/base.h": "#pragma once\nnamespace v { char Pick(long); struct S {}; }\n"})
        self.write_files({"vendor/more.h": "#pragma once\n#include <base.h>\n" + header})
        self.write_files({f"{name}.cc": common_includes + "#include <more.h>\n" for name in "abc"})
        self.write_files({"odd.cc": common_includes + code})
        self.write_database("-isystem", "vendor")
        result = self.assert_matches_exhaustive()
        self.assertEqual(result.locations, locations, result.stderr)
        self.assertGreaterEqual(result.get_count("on shared headers"), 3)
        return result

    def test_macro_of_another_file_is_not_defined(self):
        self.assert_isolated("#define QUIET\n", "#ifndef QUIET\nvoid F() { Connect().Ping(); }\n#endif\n", ["odd.cc:5"])

    def test_macro_defined_before_include_takes_effect(self):
        header = "#ifdef LOUD\nconstexpr bool loud = true;\n#else\nconstexpr bool loud = false;\n#endif\n"
        code = "#define LOUD\n#include <more.h>\nvoid F() { if constexpr (loud) Connect().Ping(); }\n"
        self.assert_isolated(header, code, ["odd.cc:6"])

    def test_overload_of_another_file_is_not_selected(self):
        code = "#include <base.h>\nvoid F() { if constexpr (sizeof(v::Pick(1)) == 1) Connect().Ping(); }\n"
        self.assert_isolated("namespace v { int Pick(int); }\n", code, ["odd.cc:5"])

    def test_specialization_of_another_file_is_not_visible(self):
        code = "#include <base.h>\nvoid F() { if constexpr (std::less<v::S>::is_usual) Connect().Ping(); }\n"
        header = "template <> struct std::less<v::S> { static const bool is_usual = true; };\n"
        self.assertEqual(self.assert_isolated(header, code, []).status, 2)

    def test_name_of_another_file_does_not_conflict(self):
        self.assert_isolated("struct Own {};\n", "struct Own { Own() { Connect().Ping(); } };\n", ["odd.cc:4"])

    def test_missing_include_remains_an_error(self):
        self.assertEqual(self.assert_isolated("struct VendorType {};\n", "VendorType t;\n", []).status, 2)

    def test_declaration_of_another_file_does_not_enable_rule(self):
        code = "struct OwnIf { virtual void F(); };\nstruct Own : OwnIf { void F() override { Connect().Ping(); } };\n"
        result = self.assert_isolated("namespace apache::thrift { class TProcessor {}; }\n", code, ["odd.cc:5"])
        self.assertNotIn("per-request", result.output)

    def test_fix_adds_include_that_only_the_pch_has(self):
        helper_rule = "shared_connection: {function: v::Shared, header: shared.h}\n"
        self.write_files({".spanner-tidy.yaml": PROJECT_RULES + helper_rule, "spanner.h": SPANNER_HEADER})
        declaration = "template <class T> std::shared_ptr<google::cloud::spanner::Connection> Shared(T);"
        includes = '#pragma once\n#include "google/cloud/spanner/client.h"\n'
        self.write_files({"vendor/shared.h": f"{includes}namespace v {{ {declaration} }}\n"})
        self.write_files({f"{name}.cc": '#include <shared.h>\n#include "spanner.h"\n' for name in "ab"})
        code = "namespace api { void Get(spanner::Database db) { spanner::Client c(spanner::MakeConnection(db)); } }"
        self.write_files({"odd.cc": f'#include "spanner.h"\n{code}\n'})
        self.write_database("-isystem", "vendor", *SDK_FLAGS)
        result = self.run_tidy("--diff")
        self.assertEqual(result.get_count("on shared headers"), 3)
        self.assertRegex(result.stdout, r"\+#include .shared\.h.")

    def test_pragma_pack_applies_to_later_include(self):
        code = """#pragma pack(1)
#include <more.h>
void F() { if constexpr (sizeof(Pair) == 5) Connect().Ping(); }
"""
        self.assert_isolated("struct Pair { char a; int b; };\n", code, ["odd.cc:6"])
