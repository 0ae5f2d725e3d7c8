//===--- CallMembers.h - The members that hold an RPC -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_CALLMEMBERS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_CALLMEMBERS_H

#include "checks/frontend/RuleMatcher.h"
#include "checks/frontend/TypeQueries.h"

namespace spanner_tidy {

/// Returns true if \p Field is a smart pointer to a reader of Spanner's
/// responses.
inline bool ownsReader(const clang::FieldDecl &Field, RuleMatcher &Rules) {
  if (!Field.getType()->isRecordType())
    return false;
  const clang::QualType Reader = Rules.unwrapType(Field.getType()).Type;
  return Rules.isInNameList(NameList::CallReaders, Reader) &&
         Rules.isInNameList(NameList::CallResponses,
                            getTemplateArgumentType(Reader, 0));
}

/// Returns the member that owns the context of \p Reader, if it is declared
/// after \p Reader. Returns null if the class has a context elsewhere too.
inline const clang::FieldDecl *findLaterContext(const clang::FieldDecl &Reader,
                                                RuleMatcher &Rules) {
  const auto *Class = llvm::dyn_cast<clang::CXXRecordDecl>(Reader.getParent());
  if (!Class || Class->isUnion() || Class->isLambda())
    return nullptr;
  llvm::SmallVector<const clang::FieldDecl *> Contexts;
  for (const clang::CXXRecordDecl *Base : getClassAndBases(*Class))
    for (const clang::FieldDecl *Field : Base->fields())
      if (Rules.isInNameList(NameList::CallContexts,
                             Rules.unwrapType(Field->getType()).Type))
        Contexts.push_back(Field);
  if (Contexts.size() != 1)
    return nullptr;
  const clang::FieldDecl *Context = Contexts.front();
  return Context->getParent() == Class && Context->getType()->isRecordType() &&
                 Context->getFieldIndex() > Reader.getFieldIndex()
             ? Context
             : nullptr;
}

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_CALLMEMBERS_H
