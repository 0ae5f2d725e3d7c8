//===--- SymbolicResults.cpp - Serialization of symbolic results ----------===//
//
// A function is stored as its key, and a program point as a function and an
// instruction index. The bytes contain no source location, so they stay valid
// when an edit moves code. Each trace is stored at its first use, and later
// uses refer to it by number.
//
//===----------------------------------------------------------------------===//

#include "checks/models/SymbolicResults.h"
#include "checks/support/Serialization.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

namespace {

struct ResultWriter : ByteWriter {
  const FunctionDigests &Digests;
  DenseMap<const CallTrace *, uint32_t> TraceNumbers{{nullptr, 0}};
};

struct ResultReader : ByteReader {
  const Program &Prog;
  const FunctionDigests &Digests;
  std::vector<const CallTrace *> Traces{nullptr};
  bool HasInvalidReference = false;
};

using DatabaseNameList = std::vector<std::pair<ProgramPoint, std::string>>;

} // namespace

// The archives find these overloads by argument-dependent lookup. In this file
// they are always the derived classes above.

static void mapFields(const LinkedFunction *Function, ByteWriter &Archive) {
  Archive(static_cast<ResultWriter &>(Archive).Digests.getKey(*Function));
}

static void mapFields(const LinkedFunction *&Function, ByteReader &Archive) {
  auto &Reader = static_cast<ResultReader &>(Archive);
  uint64_t Key = 0;
  Reader(Key);
  Function = Reader.Digests.findFunction(Key);
  Reader.HasInvalidReference |= !Function;
}

static void mapFields(ProgramPoint Point, ByteWriter &Archive) {
  Archive(Point.Function, Point.Index);
}

static void mapFields(ProgramPoint &Point, ByteReader &Archive) {
  Archive(Point.Function, Point.Index);
}

static void mapFields(const CallTrace *Trace, ByteWriter &Archive) {
  auto &Numbers = static_cast<ResultWriter &>(Archive).TraceNumbers;
  SmallVector<const CallTrace *> NewTraces;
  for (; !Numbers.contains(Trace); Trace = Trace->CalleeTrace)
    NewTraces.push_back(Trace);
  SmallVector<ProgramPoint> CallSites;
  for (const CallTrace *NewTrace : reverse(NewTraces)) {
    Numbers.try_emplace(NewTrace, Numbers.size());
    CallSites.push_back(NewTrace->CallSite);
  }
  Archive(Numbers.at(Trace), CallSites);
}

static void mapFields(const CallTrace *&Trace, ByteReader &Archive) {
  auto &Reader = static_cast<ResultReader &>(Archive);
  uint32_t Number = 0;
  SmallVector<ProgramPoint> CallSites;
  Reader(Number, CallSites);
  Reader.HasInvalidReference |= Number >= Reader.Traces.size();
  if (Reader.HasInvalidReference)
    return;
  Trace = Reader.Traces[Number];
  for (const ProgramPoint CallSite : CallSites)
    Reader.Traces.push_back(Trace = Reader.Prog.getCallTrace(CallSite, Trace));
}

std::string serializeResults(const SymbolicResults &Results,
                             const RequestLog &Requests,
                             const FunctionDigests &Digests) {
  DatabaseNameList Databases;
  for (const auto &[Point, Names] : Results.Databases)
    for (const std::string &Name : Names)
      Databases.emplace_back(Point, Name);
  ResultWriter Writer{{}, Digests};
  Writer(Results.Events, Results.OptionsSnapshots, Databases,
         Results.IncompleteFunctions, Results.InexactFunctions,
         Results.CallSites, Results.ResolvedGlobals, Requests.Definitions,
         Requests.Members);
  return Writer.takeBytes();
}

bool deserializeResults(StringRef Bytes, const Program &Prog,
                        const FunctionDigests &Digests,
                        SymbolicResults &Results, RequestLog &Requests) {
  DatabaseNameList Databases;
  std::vector<const LinkedFunction *> InexactFunctions;
  std::vector<ir::FunctionId> Definitions;
  std::vector<ir::PathElement> Members;
  ResultReader Reader{ByteReader(Bytes), Prog, Digests};
  Reader(Results.Events, Results.OptionsSnapshots, Databases,
         Results.IncompleteFunctions, InexactFunctions, Results.CallSites,
         Results.ResolvedGlobals, Definitions, Members);
  if (!Reader.hasSucceeded() || Reader.HasInvalidReference)
    return false;
  for (auto &[Point, Name] : Databases)
    Results.Databases[Point].insert(std::move(Name));
  Results.InexactFunctions = {InexactFunctions.begin(), InexactFunctions.end()};
  Requests = {{Definitions.begin(), Definitions.end()},
              {Members.begin(), Members.end()}};
  return true;
}

} // namespace spanner_tidy
