/** The C tree, the names that objects export, and the printer. Knows nothing of the typed tree. */
package boxwood.emit;
