"""The driver analyzes C++20 named modules and `import std;`, without the files that a build writes for them."""

from support.environment import LLVM_BIN, SDK3
from support.files import write_compile_commands
from support.repository import RepositoryTest
from support.sources import HANDLER_RULES, ITERATOR_API, make_leak

CMAKE_PROLOGUE = """cmake_minimum_required(VERSION 4.4)
set(CMAKE_EXPERIMENTAL_CXX_IMPORT_STD f35a9ac6-8463-4d38-8eec-5d6008153e7d)
project(shop LANGUAGES CXX)
"""
SDK_TARGET = f"""add_library(shop handler.cc store.cc)
target_sources(shop PUBLIC FILE_SET CXX_MODULES FILES store.cppm)
target_compile_features(shop PUBLIC cxx_std_23)
set_target_properties(shop PROPERTIES CXX_MODULE_STD ON)
target_include_directories(shop SYSTEM PRIVATE "{SDK3}/include")
"""
ROW_TARGET = """add_executable(shop main.cc shop.cc)
target_sources(shop PRIVATE FILE_SET CXX_MODULES FILES rows.cppm scan.cppm shop.cppm)
target_compile_features(shop PRIVATE cxx_std_20)
"""
# The handler opens a connection through the module (store.cc:6).
SDK_PROJECT = {
    ".spanner-tidy.yaml": HANDLER_RULES,
    "store.cppm": "export module shop.store;\nimport std;\nexport std::expected<void, int> Ping();\n",
    "store.cc": """module;
#include "google/cloud/spanner/client.h"
module shop.store;
namespace spanner = google::cloud::spanner;
std::expected<void, int> Ping() {
  spanner::Client client(spanner::MakeConnection(spanner::Database("p", "i", "d")));
  if (!client.Commit(spanner::Mutations{})) return std::unexpected(1);
  return {};
}
""",
    "handler.cc": """import std;
import shop.store;
namespace api {
void Get() { std::ranges::for_each(std::vector{1}, [](int) { (void)Ping(); }); }
}
""",
}
# Each module has a file-local function of one name. The iterator leaks in a template (scan.cppm:6).
ROW_MODULES = {
    "rows.cppm": "export module shop:rows;\nexport {\n" + ITERATOR_API + "}\nstatic void Log() {}\n",
    "scan.cppm": """export module shop:scan;
import :rows;
static void Log() {}
export void Finish(RowIterator& rows);
export template <class Predicate> bool Scan(Predicate matches) {
  RowIterator rows = Query();
  if (matches()) return true;
  Finish(rows);
  return false;
}
""",
    "shop.cppm": "export module shop;\nexport import :rows;\nexport import :scan;\n",
    "shop.cc": "module shop;\nvoid Finish(RowIterator& rows) { rows.Stop(); }\n",
    "main.cc": "import shop;\nstatic void Log() {}\nbool Unknown();\nint main() { return Scan(Unknown); }\n",
}


class ModulesTest(RepositoryTest):
    def configure_cmake(self, compiler, target):
        self.write_files({"CMakeLists.txt": CMAKE_PROLOGUE + target})
        options = [f"-DCMAKE_CXX_COMPILER={compiler}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        self.run_checked("cmake", "-S", ".", "-B", "build", "-G", "Ninja", *options)

    def write_project(self, files):
        self.write_files(files)
        sources = [name for name in files if name.endswith((".cc", ".cppm", ".ixx"))]
        write_compile_commands(self.root, dict.fromkeys(sources, ["g++", "-std=c++20", "-fmodules"]))

    def test_sdk_and_standard_module_with_gcc(self):
        self.write_files(SDK_PROJECT)
        self.configure_cmake("g++", SDK_TARGET)
        self.assertIn("spanner-per-request-client", self.assert_findings("store.cc:6").stdout)

    def test_partitions_and_templates_with_clang(self):
        self.write_files(ROW_MODULES)
        self.configure_cmake(LLVM_BIN / "clang++", ROW_TARGET)
        self.assert_findings("scan.cppm:6")
        self.run_checked("cmake", "--build", "build", "--target", "CMakeFiles/shop.dir/main.cc.o")
        self.assert_findings("scan.cppm:6")

    def test_edit_of_an_interface_reaches_its_importers(self):
        self.write_project(ROW_MODULES)
        self.assert_findings("scan.cppm:6")
        self.assertEqual(self.assert_findings("scan.cppm:6").get_count("parsed"), 0)
        self.assert_matches_exhaustive()
        self.write_files({"scan.cppm": ROW_MODULES["scan.cppm"].replace("return true", "return rows.Stop(), true")})
        self.assert_findings()

    def test_finding_in_an_inline_function_is_reported_once(self):
        self.write_project(
            {
                "rows.ixx": "export module rows;\n" + ITERATOR_API + "export inline " + make_leak("First"),
                "a.cc": "import rows;\nint main() { return First(); }\n",
            }
        )
        self.assert_findings("rows.ixx:5")

    def test_unusable_import_is_an_error(self):
        for message, interface in [
            ("no file in the compilation database exports it", "export module other;\n"),
            ("undeclared identifier 'Missing'", "export module rows;\nint value = Missing;\n"),
            ("it imports itself", "export module rows;\nimport cycle;\n"),
        ]:
            with self.subTest(message):
                self.write_project(
                    {
                        "rows.cppm": interface,
                        "cycle.cppm": "export module cycle;\nimport rows;\n",
                        "a.cc": "import rows;\n" + ITERATOR_API,
                    }
                )
                result = self.run_tidy()
                self.assertEqual(result.status, 2)
                self.assertIn(message, result.output)


class UnparsableFileTest(RepositoryTest):
    def test_file_that_cannot_matter_is_skipped_with_a_warning(self):
        self.commit_project({"a.cc": ITERATOR_API + make_leak("First"), "math.cc": "#include <only_in_gcc.h>\n"})
        result = self.assert_findings("a.cc:4")
        self.assertIn("math.cc: skipped, because Clang cannot compile it", result.stderr)
        self.assertEqual(result.get_count("failed"), 0)

    def test_file_that_may_matter_is_an_error(self):
        for text in [
            "#include <only_in_gcc.h>\nint First();\nint main() { return First(); }\n",
            '#include <only_in_gcc.h>\n#include "rows.h"\n',
            '#include "absent.h"\n',
            "#include <shop/absent.h>\n",
        ]:
            with self.subTest(text):
                self.commit_project({"rows.h": ITERATOR_API, "a.cc": ITERATOR_API + make_leak("First"), "b.cc": text})
                self.assertEqual(self.run_tidy().status, 2)
