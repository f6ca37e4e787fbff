package boxwood.syntax;

import boxwood.diagnostics.Nullable;
import boxwood.syntax.tree.Operator;

/**
 * An interned spelling. It carries what the parser knows about the name, so that classing an
 * identifier costs no look-up. {@link Names} keeps the mutable part.
 */
final class Word {
  /** Stands in where a token has no spelling of interest. It is never declared. */
  static final Word NONE = new Word("");

  final String text;
  TokenKind kind = TokenKind.NAME;
  TokenKind kindInC = TokenKind.NAME;

  /** For a punctuator, the binary or assignment operator that it spells. */
  @Nullable Operator binary;

  Names.Meaning meaning = Names.Meaning.UNDECLARED;

  /** The latest declaration as a variable, function or typedef. */
  @Nullable Token declaration;

  // What the name has been anywhere so far, whatever the scope.
  boolean everType;
  boolean everGeneric;
  boolean everEnumeration;
  boolean everMember;

  Word(String text) {
    this.text = text;
  }
}
