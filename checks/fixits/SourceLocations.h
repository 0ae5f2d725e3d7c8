//===--- SourceLocations.h - Source positions in one AST --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_SOURCELOCATIONS_H
#define SPANNER_TIDY_CHECKS_FIXITS_SOURCELOCATIONS_H

#include "checks/support/SourcePosition.h"
#include "clang/AST/ASTContext.h"
#include <string>

namespace spanner_tidy {

/// Returns the canonical path of the main file.
std::string getMainFilePath(const clang::SourceManager &Sources);

/// Returns the location of \p Position in \p AST, which is invalid if the file
/// cannot be read. A file that the translation unit does not include is loaded,
/// so that a note can point into it.
clang::SourceLocation getSourceLocation(const SourcePosition &Position,
                                        clang::ASTContext &AST);

/// Returns true if the token at \p Loc is written in the file, possibly as the
/// argument of a macro.
bool isWrittenInFile(clang::SourceLocation Loc, const clang::ASTContext &AST);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_SOURCELOCATIONS_H
