/** Builds C functions: statement lists, order of evaluation, jumps, frames and run-time support. */
package boxwood.lower.build;
