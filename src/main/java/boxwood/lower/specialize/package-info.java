/** Decides which versions of each function exist: boxed, or cloned for concrete arguments. */
package boxwood.lower.specialize;
