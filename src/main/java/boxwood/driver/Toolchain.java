package boxwood.driver;

/** The tools that one command works with. */
record Toolchain(Installation installation, CCompiler compiler, Subprocesses subprocesses) {
  Scratch scratch() {
    return subprocesses.scratch();
  }
}
