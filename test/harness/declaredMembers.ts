import ts from "typescript";

/** The names of an entry point's exports, types included, each with the public members that the project declares on it. */
export function declaredMembers(entry: string): Record<string, string[]> {
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, strict: true, types: [] });
  const checker = program.getTypeChecker();
  const isOwnAndPublic = (declaration) =>
    !declaration.getSourceFile().fileName.includes("node_modules") &&
    !(
      ts.getCombinedModifierFlags(declaration) &
      (ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Override)
    );
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  return Object.fromEntries(
    exported.map((alias) => {
      const members = checker.getDeclaredTypeOfSymbol(checker.getAliasedSymbol(alias)).getProperties();
      return [
        alias.name,
        members
          .filter((member) => member.declarations?.some(isOwnAndPublic))
          .map(({ name }) => name)
          .sort(),
      ];
    }),
  );
}
