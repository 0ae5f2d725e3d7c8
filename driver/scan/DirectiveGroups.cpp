//===--- DirectiveGroups.cpp - Independent parts of a header --------------===//

#include "driver/scan/DirectiveGroups.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

namespace spanner_tidy::driver {

namespace scan = clang::dependency_directives_scan;

/// Records the identifiers of \p Directive as used by \p Block.
/// \returns false if they do not determine which macros it uses.
static bool addNames(const scan::Directive &Directive, llvm::StringRef Text,
                     unsigned Block, DirectiveGroups &Result) {
  // The first two tokens are the hash sign and the name of the directive.
  for (const auto [Index, Tok] :
       llvm::enumerate(Directive.Tokens.drop_front(2))) {
    if (Tok.is(clang::tok::hashhash) ||
        (Tok.is(clang::tok::raw_identifier) &&
         (Tok.Flags & clang::Token::NeedsCleaning) != 0))
      return false;
    if (Tok.isNot(clang::tok::raw_identifier))
      continue;
    auto &Use = Result.Names[Text.substr(Tok.Offset, Tok.Length)];
    Use.IsDefined |= Index == 0 && Directive.Kind == scan::pp_define;
    Use.IsUndefined |= Index == 0 && Directive.Kind == scan::pp_undef;
    if (Use.Groups.empty() || Use.Groups.back() != Block)
      Use.Groups.push_back(Block);
  }
  return true;
}

/// Makes each top-level conditional, #define and #undef a group of its own.
static std::optional<DirectiveGroups> splitIntoBlocks(DirectiveList Directives,
                                                      llvm::StringRef Text) {
  DirectiveGroups Result;
  unsigned Block = DirectiveGroups::IncludeGroup;
  int Depth = 0;
  for (const scan::Directive &Directive : Directives) {
    if (Depth == 0 && (Directive.Tokens.empty() ||
                       (Directive.Kind == scan::pp_include &&
                        Directive.Tokens[2].is(clang::tok::header_name)))) {
      Result.GroupByDirective.push_back(DirectiveGroups::IncludeGroup);
      continue;
    }
    const bool IsOpening = llvm::is_contained(
        {scan::pp_if, scan::pp_ifdef, scan::pp_ifndef}, Directive.Kind);
    if (!IsOpening &&
        !llvm::is_contained({scan::pp_define, scan::pp_undef, scan::pp_elif,
                             scan::pp_elifdef, scan::pp_elifndef, scan::pp_else,
                             scan::pp_endif},
                            Directive.Kind))
      return std::nullopt;
    Block += Depth == 0;
    Depth += int{IsOpening} - int{Directive.Kind == scan::pp_endif};
    if (Depth < 0 || !addNames(Directive, Text, Block, Result))
      return std::nullopt;
    Result.GroupByDirective.push_back(Block);
  }
  Result.GroupCount = Block + 1;
  return Result;
}

std::optional<DirectiveGroups> groupDirectives(DirectiveList Directives,
                                               llvm::StringRef Text) {
  std::optional<DirectiveGroups> Result = splitIntoBlocks(Directives, Text);
  if (!Result)
    return std::nullopt;
  llvm::IntEqClasses Groups(Result->GroupCount);
  for (const auto &Use : llvm::make_second_range(Result->Names))
    if (Use.IsDefined)
      for (const unsigned Block : Use.Groups)
        Groups.join(Use.Groups.front(), Block);
  Groups.compress();
  Result->GroupCount = Groups.getNumClasses();
  for (unsigned &Group : Result->GroupByDirective)
    Group = Groups[Group];
  for (auto &Use : llvm::make_second_range(Result->Names))
    for (unsigned &Group : Use.Groups)
      Group = Groups[Group];
  return Result;
}

} // namespace spanner_tidy::driver
