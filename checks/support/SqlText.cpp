//===--- SqlText.cpp - The kind of an SQL statement -----------------------===//
//
// This is no SQL parser. It recognizes a few forms in the tokens of a
// statement, in both dialects of Spanner, and rejects all others.
//
//===----------------------------------------------------------------------===//

#include "checks/support/SqlText.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>
#include <string>
#include <vector>

using namespace llvm;

namespace spanner_tidy {

using SqlTokens = ArrayRef<std::string>;

StringRef skipCommentsAndHints(StringRef Sql) {
  while (true) {
    Sql = Sql.ltrim();
    if (Sql.starts_with("--") || Sql.starts_with("#"))
      Sql = Sql.split('\n').second;
    else if (Sql.starts_with("/*"))
      Sql = Sql.split("*/").second;
    else if (Sql.starts_with("@{"))
      Sql = Sql.split('}').second;
    else
      return Sql;
  }
}

bool isDml(StringRef Sql) {
  Sql = skipCommentsAndHints(Sql);
  return (Sql.consume_front_insensitive("insert") ||
          Sql.consume_front_insensitive("update") ||
          Sql.consume_front_insensitive("delete")) &&
         !Sql.empty() && isSpace(Sql.front());
}

/// Returns the length of the token at the start of \p Sql.
static size_t getTokenLength(StringRef Sql) {
  if (is_contained({'\'', '"', '`'}, Sql.front())) {
    size_t Index = 1;
    while (Index < Sql.size() && Sql[Index] != Sql.front())
      Index += Sql[Index] == '\\' ? 2 : 1;
    return std::min(Index + 1, Sql.size());
  }
  const bool IsNumber = isDigit(Sql.front());
  const StringRef Word = Sql.take_while([&](char Character) {
    return isAlnum(Character) || Character == '_' || Character == '@' ||
           (IsNumber && Character == '.');
  });
  return Sql.starts_with("||") ? 2 : std::max<size_t>(Word.size(), 1);
}

/// Returns the tokens of \p Sql in lower case, without the qualifiers of names.
static std::vector<std::string> tokenizeSql(StringRef Sql) {
  std::vector<std::string> Tokens;
  while (!(Sql = skipCommentsAndHints(Sql)).empty()) {
    const StringRef Token = Sql.take_front(getTokenLength(Sql));
    Sql = Sql.drop_front(Token.size());
    if (Token == "." && !Tokens.empty() && isAlpha(Tokens.back()[0]))
      Tokens.pop_back();
    else
      Tokens.push_back(Token.trim('`').lower());
  }
  return Tokens;
}

/// Splits \p Tokens at each of \p Separators that is outside all brackets.
static SmallVector<SqlTokens> splitTokens(SqlTokens Tokens,
                                          ArrayRef<StringRef> Separators) {
  SmallVector<SqlTokens> Parts;
  size_t Begin = 0;
  int Depth = 0;
  for (const auto [Index, Token] : enumerate(Tokens)) {
    Depth += (Token == "(" || Token == "[") - (Token == ")" || Token == "]");
    if (Depth == 0 && is_contained(Separators, Token)) {
      Parts.push_back(Tokens.slice(Begin, Index - Begin));
      Begin = Index + 1;
    }
  }
  Parts.push_back(Tokens.drop_front(Begin));
  return Parts;
}

/// Returns the arguments if \p Expression has the form `name(...)`.
static SmallVector<SqlTokens> getCallArguments(SqlTokens Expression) {
  if (Expression.size() < 4 || Expression[1] != "(" || Expression.back() != ")")
    return {};
  // In `f(a) + g(b)`, the first parenthesis closes before the end.
  if (splitTokens(Expression, {")"}).size() != 2)
    return {};
  return splitTokens(Expression.drop_front(2).drop_back(), {",", "as"});
}

/// Returns true if \p Expression is \p Column, with or without a default value.
static bool isColumnValue(SqlTokens Expression, StringRef Column) {
  const SmallVector<SqlTokens> Arguments = getCallArguments(Expression);
  if (!Arguments.empty() && is_contained({"coalesce", "ifnull"}, Expression[0]))
    Expression = Arguments.front();
  return Expression.size() == 1 && Expression[0] == Column;
}

/// Returns true if assigning \p Expression to \p Column has a further effect
/// each time. \p Expression must mention \p Column exactly once.
static bool isCumulative(SqlTokens Expression, StringRef Column) {
  const auto IsColumn = [&](SqlTokens Operand) {
    return isColumnValue(Operand, Column);
  };
  const SmallVector<SqlTokens> Arguments = getCallArguments(Expression);
  if (!Arguments.empty()) {
    const StringRef Function = Expression.front();
    if (Function == "cast" || Function == "round")
      return isCumulative(Arguments.front(), Column);
    return (Function.ends_with("concat") || Function.ends_with("_add") ||
            Function.ends_with("_sub")) &&
           any_of(Arguments, IsColumn);
  }
  if (Expression.size() == 2 && Expression[0] == "not")
    return true;
  if (is_contained(Expression, "case"))
    return false;

  const auto HasOperand = [](ArrayRef<SqlTokens> Operands, StringRef Token) {
    return any_of(Operands, [&](SqlTokens Operand) {
      return Operand.size() == 1 && Operand[0] == Token;
    });
  };
  if (const SmallVector<SqlTokens> Terms =
          splitTokens(Expression, {"+", "-", "||"});
      Terms.size() > 1)
    return any_of(Terms, IsColumn) && !HasOperand(Terms, "0") &&
           !HasOperand(Terms, "''");
  // With more factors, it may be a rounding, as in `x / 10 * 10`.
  const SmallVector<SqlTokens> Factors = splitTokens(Expression, {"*", "/"});
  return Factors.size() == 2 && any_of(Factors, IsColumn) &&
         !HasOperand(Factors, "0") && !HasOperand(Factors, "1");
}

/// Returns true if the assignment of \p Expression to \p Column may make a row
/// fail \p Condition, so that the statement is not applied to it again.
static bool mayFalsifyCondition(StringRef Column, SqlTokens Expression,
                                SqlTokens Condition) {
  const bool IsIncrement =
      Expression.size() == 3 && Expression[0] == Column && Expression[1] == "+";
  for (; !Condition.empty(); Condition = Condition.drop_front()) {
    if (Condition.front() != Column)
      continue;
    const std::string Test = join(Condition.drop_front().take_front(3), " ");
    const bool StaysTrue =
        (Test == "is not null" && is_contained(Expression, Column)) ||
        (IsIncrement && Test.starts_with(">"));
    if (!StaysTrue)
      return true;
  }
  return false;
}

bool isNonIdempotentDml(StringRef Sql) {
  if (!skipCommentsAndHints(Sql).starts_with_insensitive("update"))
    return false;
  const std::vector<std::string> Tokens = tokenizeSql(Sql);
  const SmallVector<SqlTokens> Clauses = splitTokens(Tokens, {"set", "where"});
  if (Clauses.size() != 2 && Clauses.size() != 3)
    return false;
  const SqlTokens Condition = Clauses.size() == 3 ? Clauses[2] : SqlTokens();
  bool HasCumulativeAssignment = false;
  const SmallVector<SqlTokens> Assignments = splitTokens(Clauses[1], {","});
  for (const SqlTokens Assignment : Assignments) {
    if (Assignment.size() < 3 || Assignment[1] != "=")
      return false;
    const std::string &Column = Assignment.front();
    const SqlTokens Expression = Assignment.drop_front(2);
    if (mayFalsifyCondition(Column, Expression, Condition))
      return false;
    // The first application may reset the step, as in `x = x + y, y = 0`.
    if (any_of(Assignments, [&](SqlTokens Other) {
          return Other.data() != Assignment.data() &&
                 is_contained(Other, Column) &&
                 !is_contained(Expression, Column);
        }))
      return false;
    HasCumulativeAssignment |=
        count(Expression, Column) == 1 && isCumulative(Expression, Column);
  }
  return HasCumulativeAssignment;
}

} // namespace spanner_tidy
