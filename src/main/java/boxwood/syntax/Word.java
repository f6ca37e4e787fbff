package boxwood.syntax;

import boxwood.diagnostics.Nullable;
import boxwood.syntax.tree.Operator;
import java.nio.charset.StandardCharsets;

/**
 * An interned spelling. It carries what the parser knows about the name, so that classing an
 * identifier costs no look-up. {@link Names} keeps the mutable part.
 */
final class Word {
  /** Stands in where a token has no spelling of interest. It is never declared. */
  static final Word NONE = new Word(new byte[0], 0);

  final String text;
  final byte[] bytes;
  final int hash;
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

  /** Whether {@link Abridgement} has met it where it could name anything, even a function. */
  boolean isCalled;

  /** The item that {@link Abridgement} last saw declare it as a variable. */
  @Nullable Item declaredIn;

  /** For a trait, and for a seal itself, the seal; see {@link Prerequisites}. */
  @Nullable Word seal;

  Word(byte[] bytes, int hash) {
    this.text = new String(bytes, StandardCharsets.ISO_8859_1);
    this.bytes = bytes;
    this.hash = hash;
  }
}
