//===--- IdentifierIndexTest.cpp - Tests of indexIdentifiers --------------===//

#include "driver/scan/IdentifierIndex.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

using namespace testing;

using enum IdentifierRoles;

/// Returns true if the identifier F has one of \p Roles in \p Source.
bool hasRole(llvm::StringRef Source, IdentifierRoles Roles) {
  const IdentifierIndex Index = indexIdentifiers(Source);
  for (const auto [Name, Actual] :
       llvm::zip_equal(Index.Referenced, Index.Roles))
    if (Name == hashIdentifier("F"))
      return (Actual & Roles) != None;
  return false;
}

TEST(IdentifierIndex, IgnoresCommentsLiteralsAndHeaderNames) {
  const IdentifierIndex Index = indexIdentifiers(
      "#include <a/b.h>\n// c\nauto d = R\"(e\n)\" \"f\"; /* g */");
  EXPECT_THAT(Index.Referenced, UnorderedElementsAre(hashIdentifier("auto"),
                                                     hashIdentifier("d")));
}

TEST(IdentifierIndex, FindsEveryFormOfDefinition) {
  for (const char *Source :
       {"void F() {}",
        "namespace n { struct S { int F(int) const noexcept { return 0; } }; }",
        "template <class T> auto S<T>::F(T) -> int try {} catch (...) {}",
        "S::S() : a{1} {}\nvoid F() {}", "F::~F() = default;",
        "extern \"C\" { void (F)(void) {} }", "DEFINE_HANDLER(F)",
        "#define M void F() {}", "#define M void F()",
        "#define M DEFINE_HANDLER(F)",
        "#define M if (x) { struct S : B { void F() {} }; }",
        "void F::operator()() {}",
        "struct S : B { MOCK_METHOD(void, F, ()); };",
        "#if A\nvoid G() {\n#else\nvoid G(int) {\n#endif\n}\nvoid F() {}"})
    EXPECT_TRUE(hasRole(Source, DefinedInFile | DefinedInIncluders)) << Source;
}

TEST(IdentifierIndex, DeclarationsAndCallsAreNotDefinitions) {
  for (const char *Source :
       {"void F();", "void G() { if (x) { F(); } }",
        "struct S { virtual void F() = 0; };", "#define M log->F(1)",
        "#define M F(1);",
        "template <class T> struct S { S() : a(n::F()), b(1) {} };",
        "#define M if (F() && x) { F()->G(); }"})
    EXPECT_FALSE(hasRole(Source, DefinedInFile | DefinedInIncluders)) << Source;
}

TEST(IdentifierIndex, DeclarationsAreNotUses) {
  for (const char *Source :
       {"void F();", "namespace n { std::vector<int> F(int); }",
        "class EXPORT S final : B<int> { public: const S &F() const override; "
        "};",
        "template <class T> struct S { T *F(); };"})
    EXPECT_FALSE(hasRole(Source, UsedInFile | UsedInIncluders)) << Source;
}

TEST(IdentifierIndex, OneIncluderSeesUseInPlainFunction) {
  for (const char *Source :
       {"inline int G() { return F(); }",
        "struct S { void G() const { F(); } };", "struct S G() { return F(); }",
        "S::S() : a{1}, b(2) { F(); }",
        "template <class T> void H() {} void G() { F(); }"}) {
    EXPECT_TRUE(hasRole(Source, UsedInFile)) << Source;
    EXPECT_FALSE(hasRole(Source, UsedInIncluders)) << Source;
  }
}

TEST(IdentifierIndex, EveryIncluderMayCompileOtherUses) {
  for (const char *Source :
       {"template <class T> void G() { F(); }", "void G(auto x) { F(); }",
        "template <class T> struct S { struct I { void G() { F(); } }; };",
        "template <class T> S<T>::S() : a{1}, b(2) { F(); }",
        "template <class T, T v = T{}> void G() { F(); }",
        "template <class T> requires requires { T(); } void G() { F(); }",
        "TEMPLATE_HEAD void G(T) { F(); }", "TYPED_TEST(A, B) { F(); }",
        "inline auto G() { return [](auto) { F(); }; }", "#define M F()",
        "void G(int = F());", "struct S { int n = F(); };", "S s(F());",
        "struct S { int n{n::F()}; };", "static int n = 2 * F();"})
    EXPECT_TRUE(hasRole(Source, UsedInIncluders)) << Source;
}

TEST(IdentifierIndex, DeclaringAndDerivingAreNotUsesOfType) {
  for (const char *Source : {"class F;", "struct S : public n::F, G {};",
                             "struct F { F(const F &) = delete; virtual ~F() "
                             "{} virtual void G() = 0; };"})
    EXPECT_FALSE(hasRole(Source, UsedAsType)) << Source;
  for (const char *Source :
       {"using G = F;", "struct S : Holder<F> {};", "void G(F &);",
        "struct F { static F *Create(); };", "struct F { void G() { H(); } };"})
    EXPECT_TRUE(hasRole(Source, UsedAsType)) << Source;
}

TEST(IdentifierIndex, MethodOfClassWithoutBaseOverridesNothing) {
  EXPECT_FALSE(hasRole("struct S { virtual void F() {} };", MayOverride));
  EXPECT_TRUE(hasRole("struct S : B { void F() {} };", MayOverride));
  EXPECT_TRUE(hasRole("void S::F() {}", MayOverride));
}

TEST(IdentifierIndex, ReturnTypeDoesNotQualifyDefinition) {
  for (const char *Source :
       {"F::F() {}", "n::F::~F() = default;", "DEFINE_CONSTRUCTOR(F)"})
    EXPECT_TRUE(hasRole(Source, QualifiesDefinition)) << Source;
  for (const char *Source :
       {"F S::G(F) {}", "struct S { MOCK_METHOD(F, G, ()); };"})
    EXPECT_FALSE(hasRole(Source, QualifiesDefinition)) << Source;
}

TEST(IdentifierIndex, MethodsAndCallsDeclareNoFreeFunction) {
  for (const char *Source :
       {"struct S { void F(); };", "void S::F() {}", "#define M s.F()",
        "struct S { MOCK_METHOD(void, F, ()); };",
        "int G(S *s) { s->F(); n::F(); CALL(s, F); return F(); }"})
    EXPECT_FALSE(hasRole(Source, DeclaresFreeFunction)) << Source;
  for (const char *Source :
       {"void F();", "void F() {}", "void G() { extern int F(); }", "Type F;",
        "decltype(x) F();", "DECLARE(F)", "struct S { friend void F(S); };",
        "#define M F()"})
    EXPECT_TRUE(hasRole(Source, DeclaresFreeFunction)) << Source;
}

TEST(IdentifierIndex, DetectsPragmaPackThatAffectsOtherFiles) {
  const auto LeaksPragmaPack = [](llvm::StringRef Source) {
    return indexIdentifiers(Source).LeaksPragmaPack;
  };
  EXPECT_FALSE(LeaksPragmaPack(
      "#pragma pack(push, 1)\nstruct S {};\n#pragma pack(pop)\n#include <a>"));
  EXPECT_TRUE(LeaksPragmaPack("#pragma pack(1)\n#include <a>\n#pragma pack()"));
  EXPECT_TRUE(LeaksPragmaPack("#pragma pack(push, 1)"));
}

} // namespace

} // namespace spanner_tidy::driver
