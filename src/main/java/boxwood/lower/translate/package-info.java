/**
 * The walk from typed statements and terms to C. A {@link boxwood.lower.translate.Unit} holds what
 * a translation unit shares, and a {@link boxwood.lower.translate.Body} the translators of one C
 * function.
 */
package boxwood.lower.translate;
