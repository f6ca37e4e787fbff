/** How Cforall types look in C: erasure, struct definitions and calling conventions. */
package boxwood.lower.represent;
