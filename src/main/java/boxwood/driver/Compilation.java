package boxwood.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import boxwood.diagnostics.Nullable;
import boxwood.emit.CExpr;
import boxwood.emit.CText;
import boxwood.target.Target;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Takes one source file to the goal, or to an object file if the goal is a program.
 *
 * @param output null for standard output, or when the goal has no output
 */
record Compilation(Toolchain tools, Options options, Input.Source source, @Nullable String output)
    implements Job {
  private static final List<String> CFORALL_MACROS =
      List.of(
          "-D__cforall",
          "-D__CFA__",
          "-D__CFORALL__",
          "-D__CFA_MAJOR__=1",
          "-D__CFA_MINOR__=0",
          "-D__CFA_PATCH__=0",
          "-D__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16",
          "-D_GNU_SOURCE");

  private static final List<String> OPENCILK_MACROS =
      List.of(
          "-D__cilk=300",
          "-Dcilk_spawn=_Cilk_spawn",
          "-Dcilk_sync=_Cilk_sync",
          "-Dcilk_scope=_Cilk_scope",
          "-Dcilk_for=_Cilk_for",
          "-Dcilk_reducer=_Hyperobject");

  /** Destructors run during unwinding, and signed overflow wraps. */
  private static final List<String> CFORALL_SEMANTICS =
      List.of("-std=gnu11", "-fexceptions", "-fwrapv");

  /** A frame that is larger than the guard under a thread's stack must not step over it. */
  private static final String STACK_PROBES = "-fstack-clash-protection";

  private static final String PARALLEL_LOOP = "__boxwood_loop(";

  /** Has coroutines switch all of MXCSR, which is slow; see runtime/threads/context.c. */
  private static final String SETS_FLOAT_STATUS =
      "\nconst char __boxwood_sets_float_status __attribute__((weak)) = 1;\n";

  @Override
  public String subject() {
    return source.path();
  }

  @Override
  public boolean run(Caller caller) throws IOException {
    if (!source.isCforall()
        && !(source.isC() && (options.translateC || options.goal == Goal.C_SOURCE))) {
      return compileForeign(caller);
    }
    if (options.goal == Goal.PREPROCESSED) {
      return finish(preprocessorCommand(caller), caller);
    }
    Optional<String> preprocessed = preprocess(caller);
    if (preprocessed.isEmpty()) {
      return false;
    }
    CompilerProbe probe = probe(caller);
    Target target = TargetProbe.ask(probe, source.dialect());
    Optional<CText> code =
        target.governing(
            () ->
                new Translation(options, caller)
                    .translate(source.path(), source.dialect(), probe, preprocessed.get()));
    if (code.isEmpty() || (isReadAsWritten(caller) && !readAsWritten(caller))) {
      return false;
    }
    CText text =
        target.machine() == Target.Machine.AARCH64
            ? ArmVectorTypes.restoredIn(code.get(), preprocessed.get())
            : code.get();
    if (options.goal == Goal.C_SOURCE) {
      emit(text.code(), caller);
      return true;
    }
    return compileGenerated(text, target, caller);
  }

  /** A pipe cannot be read a second time. */
  private boolean isReadAsWritten(Caller caller) {
    return !source.isCforall()
        && options.goal != Goal.C_SOURCE
        && Files.isRegularFile(caller.resolve(source.path()));
  }

  private boolean readAsWritten(Caller caller) throws IOException {
    List<String> command = preprocessorCommand(caller);
    command.set(command.lastIndexOf("-E"), "-fsyntax-only");
    AuxiliaryFiles.suppress(command);
    if (options.openCilk) {
      command.add("-Wno-unknown-pragmas");
    }
    command.addAll(SourceWarnings.WITHOUT_OPENCILK);
    return tools.subprocesses().succeeds(command, caller);
  }

  CompilerProbe probe(Caller caller) {
    List<String> command = compilerCommand(caller);
    command.addAll(options.dialectFlags);
    return new CompilerProbe(tools, command, caller);
  }

  /** The text, or nothing once an error has been shown. */
  private Optional<String> preprocess(Caller caller) throws IOException {
    var advice = new SourceAdvice(tools.installation(), caller);
    advice.refuseWideEncodings(source.path());
    var text = new ByteArrayOutputStream(1 << 16);
    var messages = new ByteArrayOutputStream();
    List<String> command = preprocessorCommand(caller);
    if (isReadAsWritten(caller)) {
      command.add("-w");
    }
    int status =
        tools
            .subprocesses()
            .run(
                command,
                caller.withStreams(caller.out(), new PrintStream(messages, true, UTF_8)),
                text);
    messages.writeTo(caller.err());
    if (status != 0 && !options.jsonDiagnostics) {
      advice.suggestHeader(messages.toString(ISO_8859_1));
    }
    return status == 0
        ? Optional.of(
            completed(
                Descriptors.fromChild(text.toString(ISO_8859_1)),
                caller,
                other -> outputOf(other, caller)))
        : Optional.empty();
  }

  interface Runner {
    String outputOf(List<String> command) throws IOException;
  }

  String completed(String preprocessed, Caller caller, Runner runner) throws IOException {
    String text = ArmVectorTypes.declaredIn(PreprocessorGaps.withEmbeddedBytes(preprocessed));
    if (source.isStandardInput() || !PreprocessorGaps.hasMacroInPragma(text)) {
      return text;
    }
    List<String> listing = preprocessorCommand(caller);
    Collections.addAll(listing, "-dD", "-w");
    Path operands = tools.scratch().fileAlone("operands.c");
    TextFiles.write(operands, PreprocessorGaps.operandsAmongDefinitions(runner.outputOf(listing)));
    var expansion = new ArrayList<>(tools.compiler().words());
    Collections.addAll(expansion, "-E", "-P", "-w", operands.toString());
    return PreprocessorGaps.withOperands(text, runner.outputOf(expansion));
  }

  private String outputOf(List<String> command, Caller caller) throws IOException {
    var text = new ByteArrayOutputStream();
    tools.subprocesses().run(command, caller, text);
    return text.toString(ISO_8859_1);
  }

  List<String> preprocessorCommand(Caller caller) throws IOException {
    List<String> command = compilerCommand(caller);
    command.removeIf(flag -> flag.startsWith("-save-temps"));
    if (source.isCforall()) {
      addCforallEnvironment(command);
    } else if (options.openCilk) {
      Collections.addAll(command, "-idirafter", tools.installation().library().toString());
    }
    if (options.openCilk) {
      command.addAll(OPENCILK_MACROS);
    }
    addSourceFlags(command);
    Collections.addAll(command, "-E", "-x", "c", source.path());
    return command;
  }

  private void addCforallEnvironment(List<String> command) throws IOException {
    command.addAll(CFORALL_MACROS);
    if (options.debug) {
      command.add("-D__CFA_DEBUG__");
    }
    Path library = tools.installation().library();
    Path prelude = tools.installation().prelude();
    Path wrappers = new HiddenMacros(tools.installation(), options.preprocessorFlags).wrappers();
    if (wrappers != null) {
      Collections.addAll(command, "-isystem", wrappers.toString());
      prelude = wrappers.resolve(HiddenMacros.ENTRY);
    }
    Collections.addAll(command, "-isystem", library.toString());
    if (options.wrappedHeaders) {
      Collections.addAll(command, "-isystem", library.resolve("stdhdr").toString());
    }
    Collections.addAll(command, "-isystem", library.resolve("concurrency").toString());
    Collections.addAll(command, "-isystem", library.resolve("collections").toString());
    if (options.prelude) {
      Collections.addAll(command, "-include", prelude.toString());
    }
  }

  private void emit(String code, Caller caller) {
    if (output == null || output.equals("-")) {
      caller.out().writeBytes(code.getBytes(ISO_8859_1));
    } else {
      TextFiles.write(caller.resolve(output), code);
    }
  }

  private boolean compileGenerated(CText text, Target target, Caller caller) throws IOException {
    var debugging = DebugInformation.of(options, tools.compiler(), source.dialect());
    String code = text.code() + debugging.scriptRequest(tools.installation());
    if (options.saveTemporaries && !source.path().endsWith(".ifa")) {
      TextFiles.write(caller.resolve(source.stem() + ".ifa"), code);
    }
    // The C compiler puts the name in the first marker into the object, and else the file's own.
    String name = source.isStandardInput() ? "<stdin>" : RawText.asSource(source.path());
    String marker = "# 1 " + ((CExpr.Literal) CExpr.string(name)).text() + "\n";
    Path generated = tools.scratch().fileAlone(source.stem() + ".i");
    String trailer = code.contains("ldmxcsr") ? SETS_FLOAT_STATUS : "";
    Files.write(generated, (marker + code + trailer).getBytes(ISO_8859_1));
    List<String> command = compilerCommand(caller);
    // Each struct carries its own packing, and Boxwood's own must have none.
    command.removeIf(flag -> flag.startsWith("-fpack-struct"));
    command.addAll(tools.compiler().words().size(), defaultsForGenerated(target));
    if (options.optimize && !tools.compiler().isClang() && code.contains(PARALLEL_LOOP)) {
      // At -O2, gcc would vectorize no loop whose count is unknown, as that of a share always is.
      command.add(tools.compiler().words().size(), "-fvect-cost-model=dynamic");
    }
    if (isReadAsWritten(caller)) {
      SourceWarnings.leaveToSource(command, tools.compiler());
    }
    command.add(target.standard().isC23() ? "-std=gnu2x" : "-std=gnu11");
    Collections.addAll(
        command, "-Wno-deprecated", "-Wno-strict-aliasing", "-Wno-cast-function-type");
    if (tools.compiler().isClang()) {
      // Boxwood has already given this warning, under the same name.
      command.add("-Wno-self-assign");
    }
    if (!tools.compiler().isClang() && !AuxiliaryFiles.areAskedFor(command)) {
      // The assembler then runs beside the compiler.
      command.add("-pipe");
    }
    if (!tools.compiler().isClang() && !options.optimize) {
      // gcc 12 can crash on the empty clean-ups that mark where a variable's storage ends.
      command.add("-fstack-reuse=none");
    }
    command.addAll(RaceChecking.compilerFlags(options, tools.compiler()));
    command.addAll(AuxiliaryFiles.flags(options, source, tools.compiler()));
    debugging.addFlags(command, tools.compiler().words().size(), caller);
    Collections.addAll(command, options.goal.flag(), "-x", "cpp-output", generated.toString());
    boolean succeeded = finish(command, caller);
    if (succeeded && output != null) {
      debugging.amend(output, text, caller);
    }
    return succeeded;
  }

  private List<String> defaultsForGenerated(Target target) {
    boolean isClang = tools.compiler().isClang();
    // Lines are the source's, but columns would be those of the generated C.
    var flags =
        new ArrayList<>(
            List.of(
                STACK_PROBES,
                "-fno-show-column",
                "-gno-column-info",
                isClang ? "-fno-caret-diagnostics" : "-fno-diagnostics-show-caret"));
    if (source.isCforall() && target.machine() == Target.Machine.X86_64) {
      flags.add("-mcx16");
    }
    if (source.isCforall() && !isClang) {
      // gcc would fold the alike constructors of two types, and then warn of the other type's
      // bounds.
      flags.add("-fno-ipa-icf-functions");
    }
    if (target.standard().isStrict() && !isClang) {
      Collections.addAll(flags, "-ffp-contract=off", "-fexcess-precision=standard");
    }
    return flags;
  }

  private boolean compileForeign(Caller caller) throws IOException {
    if (options.goal == Goal.C_SOURCE) {
      throw new Failure(
          "--emit-c translates only Cforall and C, and " + source.path() + " is neither");
    }
    List<String> command = tools.compiler().command(options, caller);
    if (source.isC()) {
      command.add(tools.compiler().words().size(), STACK_PROBES);
    }
    addSourceFlags(command);
    command.addAll(RaceChecking.compilerFlags(options, tools.compiler()));
    command.addAll(AuxiliaryFiles.flags(options, source, tools.compiler()));
    if (source.language() != null) {
      Collections.addAll(command, "-x", source.language());
    }
    Collections.addAll(command, options.goal.flag(), source.path());
    return finish(command, caller);
  }

  /** The defaults come before the user's options, which may override them. */
  private List<String> compilerCommand(Caller caller) {
    List<String> command = new ArrayList<>(tools.compiler().command(options, caller));
    if (source.isCforall()) {
      command.addAll(tools.compiler().words().size(), CFORALL_SEMANTICS);
      if (options.optimize) {
        // A short loop that straddles two fetch blocks can take a quarter longer.
        command.add(tools.compiler().words().size(), "-falign-loops=32");
      }
    } else if (options.openCilk) {
      // A Cforall exception that passes through must still wait for the children.
      command.add(tools.compiler().words().size(), "-fexceptions");
    }
    return command;
  }

  private void addSourceFlags(List<String> command) {
    List<String> flags = options.preprocessorFlags;
    command.addAll(options.dialectFlags);
    command.addAll(flags);
    if (options.goal == Goal.PREPROCESSED || !(flags.contains("-MD") || flags.contains("-MMD"))) {
      return;
    }
    // The C compiler would derive these names from -o, but it is not shown the user's -o.
    String target = options.output != null ? options.output : source.stem() + ".o";
    if (!flags.contains("-MF")) {
      String prefix = AuxiliaryFiles.prefixOfDependencies(options, tools.compiler());
      Collections.addAll(command, "-MF", prefix + Input.withoutSuffix(target) + ".d");
    }
    if (!flags.contains("-MT") && !flags.contains("-MQ")) {
      Collections.addAll(command, "-MQ", target);
    }
  }

  /** Runs the last step. The C compiler removes its own output if it fails. */
  private boolean finish(List<String> command, Caller caller) throws IOException {
    if (output != null) {
      Collections.addAll(command, "-o", output);
    }
    return tools.subprocesses().succeeds(command, caller);
  }
}
