/**
 * Turns the typed tree into the C tree in one walk of each function that the program reaches. Each
 * sub-package uses only those before it: represent, specialize, build, translate.
 */
package boxwood.lower;
