//===--- SqlQuery.cpp - Classification of literal SQL ---------------------===//

#include "checks/models/SqlQuery.h"
#include "checks/support/SqlText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <string>

using namespace llvm;

namespace spanner_tidy {

static bool isIdentifierCharacter(char Character) {
  return isAlnum(Character) || Character == '_' || Character == '@';
}

/// Returns true if the lowercase \p Token bounds the size of a query's result.
static bool isRestrictingKeyword(StringRef Token) {
  return is_contained({"where", "limit", "tablesample", "unnest", "having",
                       "group", "information_schema"},
                      Token);
}

static bool isAggregateFunction(StringRef Token) {
  return is_contained({"count", "countif", "sum", "min", "max", "avg",
                       "any_value", "array_agg", "string_agg", "logical_and",
                       "logical_or", "exists"},
                      Token);
}

/// Returns true if \p Sql is a query of a table that has no aggregate, and no
/// token for which \p IsExcluded is true.
static bool selectsRowsOfTable(StringRef Sql,
                               function_ref<bool(StringRef)> IsExcluded) {
  Sql = skipCommentsAndHints(Sql);
  if (!Sql.starts_with_insensitive("select"))
    return false;
  bool HasFromClause = false;
  while (!(Sql = Sql.drop_until(isIdentifierCharacter)).empty()) {
    const std::string Token = Sql.take_while(isIdentifierCharacter).lower();
    Sql = Sql.drop_front(Token.size());
    if (IsExcluded(Token) ||
        (Sql.ltrim().starts_with("(") && isAggregateFunction(Token)))
      return false;
    HasFromClause |= Token == "from";
  }
  return HasFromClause;
}

bool selectsWholeTable(StringRef Sql) {
  return selectsRowsOfTable(Sql, isRestrictingKeyword);
}

bool maySelectNoRows(StringRef Sql) {
  return selectsRowsOfTable(Sql,
                            [](StringRef Token) { return Token == "unnest"; });
}

} // namespace spanner_tidy
