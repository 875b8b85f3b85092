// A pass plug-in for `opt`. All its passes but `commute` are wrong on purpose.
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace {
struct EditArithmetic : PassInfoMixin<EditArithmetic> {
  std::string Name;
  explicit EditArithmetic(StringRef Name) : Name(Name) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    for (Instruction &I : instructions(F)) {
      bool IsAdd = I.getOpcode() == Instruction::Add;
      if (IsAdd && Name == "add-nsw")
        I.setHasNoSignedWrap();
      if ((IsAdd && Name == "commute") || (I.getOpcode() == Instruction::Sub && Name == "swap-sub"))
        I.getOperandUse(0).swap(I.getOperandUse(1));
    }
    return PreservedAnalyses::none();
  }
};

bool parse(StringRef Name, FunctionPassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (Name != "add-nsw" && Name != "swap-sub" && Name != "commute")
    return false;
  Passes.addPass(EditArithmetic(Name));
  return true;
}
} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "wrong-passes", "1",
          [](PassBuilder &Builder) { Builder.registerPipelineParsingCallback(parse); }};
}
